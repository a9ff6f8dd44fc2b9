{{- $budget := .Values.server.podDisruptionBudget | default dict }}
{{- if and .Values.server.enabled (gt (int .Values.server.replicas) 1) (dig "enabled" true $budget) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: portlight-server
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
spec:
  maxUnavailable: {{ dig "maxUnavailable" 1 $budget | toJson }}
  # A server that cannot become ready must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "portlight.selector" "server" | nindent 6 }}
{{- end }}
