{{- if .Values.server.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: portlight
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
  {{- include "portlight.annotations" .Values.service | nindent 2 }}
spec:
  selector: {{- include "portlight.selector" "server" | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
{{- end }}
