{{- $persistence := .Values.history.persistence }}
{{- if and .Values.server.enabled $persistence.enabled (not $persistence.existingClaim) (not .Values.history.databaseUrl.name) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: portlight-data
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
  annotations:
    # Keeps history and incidents after `helm uninstall`, or a switch to PostgreSQL.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with $persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ $persistence.size }}
{{- end }}
