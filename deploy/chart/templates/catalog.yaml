{{- with .Values.catalog }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: portlight-catalog
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "portlight.labels" (list $ "catalog") | nindent 4 }}
data:
  catalog.yaml: | {{- toYaml . | nindent 4 }}
{{- end }}
