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

{{/* Takes (list $ component). The catalog is read once, so its checksum restarts the pods when it changes. */}}
{{- define "portlight.podMetadata" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
{{- $checksum := dict "checksum/catalog" (toYaml $root.Values.catalog | sha256sum) -}}
labels: {{- merge (include "portlight.labels" . | fromYaml) $values.podLabels | toYaml | nindent 2 }}
annotations: {{- merge $checksum $values.podAnnotations | toYaml | nindent 2 }}
{{- end }}
