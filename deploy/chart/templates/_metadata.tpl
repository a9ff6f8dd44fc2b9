{{/* Names are fixed, not the release's: SocketTables are cluster-scoped, so a cluster has room for one release. */}}

{{- define "portlight.selector" -}}
app.kubernetes.io/name: portlight
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "portlight.labels" -}}
{{- $root := first . -}}
{{ include "portlight.selector" (last .) }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "portlight.podMetadata" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
labels: {{- merge (include "portlight.labels" . | fromYaml) $values.podLabels | toYaml | nindent 2 }}
annotations: {{- $values.podAnnotations | default dict | toYaml | nindent 2 }}
{{- end }}
