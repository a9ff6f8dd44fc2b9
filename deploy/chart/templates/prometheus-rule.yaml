{{- if and .Values.server.enabled .Values.prometheusRule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: portlight
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (include "portlight.labels" (list . "server") | fromYaml) .Values.prometheusRule.labels | toYaml | nindent 4 }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "http://localhost:3000" (include "portlight.url" .) | fromYaml | toYaml | nindent 2 }}
{{- end }}
