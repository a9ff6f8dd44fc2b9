{{- if and .Values.server.enabled .Values.prometheusRule.enabled }}
{{- $spec := .Files.Get "files/alerts.yaml" | replace "http://localhost:3000" (trimSuffix "/" .Values.externalUrl) | fromYaml }}
{{- range $spec.groups }}
  {{- range $rule := .rules }}
    {{- if not $.Values.externalUrl }}
      {{- $_ := set $rule "annotations" (omit $rule.annotations "dashboard_url" "runbook_url") }}
    {{- end }}
    {{- with $.Values.prometheusRule.ruleLabels }}
      {{- $_ := set $rule "labels" (merge ($rule.labels | default dict) .) }}
    {{- end }}
  {{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: portlight
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (include "portlight.labels" (list . "server") | fromYaml) .Values.prometheusRule.labels | toYaml | nindent 4 }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
