{{- range .Values.extraObjects }}
---
{{- /* Only a string is a template: in an object, braces may be another program's, such as an alert's. */}}
{{ if kindIs "string" . }}{{ tpl . $ }}{{ else }}{{ toYaml . }}{{ end }}
{{- end }}
