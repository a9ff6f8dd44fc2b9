{{/* Names are fixed, not the release's: SocketTables are cluster-scoped, so a cluster has room for one release. */}}

{{- define "portlight.selector" -}}
app.kubernetes.io/name: portlight
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "portlight.labels" -}}
{{- $root := first . -}}
{{- $labels := include "portlight.selector" (last .) | fromYaml -}}
{{- $_ := set $labels "app.kubernetes.io/instance" $root.Release.Name -}}
{{- $_ := set $labels "app.kubernetes.io/version" $root.Chart.AppVersion -}}
{{- $_ := set $labels "app.kubernetes.io/managed-by" $root.Release.Service -}}
{{- merge $labels ($root.Values.commonLabels | default dict) | toYaml -}}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "portlight.podMetadata" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
labels: {{- merge (include "portlight.labels" . | fromYaml) $values.podLabels | toYaml | nindent 2 }}
annotations: {{- $values.podAnnotations | default dict | toYaml | nindent 2 }}
{{- end }}

{{/* Takes a part of the values, which may be missing after `helm upgrade --reuse-values`. */}}
{{- define "portlight.annotations" -}}
annotations: {{- (. | default dict).annotations | default dict | toYaml | nindent 2 }}
{{- end }}
