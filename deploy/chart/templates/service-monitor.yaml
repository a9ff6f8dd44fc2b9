{{- if and .Values.server.enabled .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: portlight
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (include "portlight.labels" (list . "server") | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "portlight.selector" "server" | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      # The alerts' links are built from Portlight's own `cluster` label.
      honorLabels: true
{{- end }}
