{{- if and .Values.policy .Values.server.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: portlight-policy
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
data:
  {{- if kindIs "string" .Values.policy }}
  policy.yaml: {{ toJson .Values.policy }}
  {{- else }}
  policy.yaml: | {{- toYaml .Values.policy | nindent 4 }}
  {{- end }}
{{- end }}
