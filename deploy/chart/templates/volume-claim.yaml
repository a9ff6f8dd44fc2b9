{{- $persistence := .Values.history.persistence }}
{{- if and .Values.server.enabled $persistence.enabled (not $persistence.existingClaim) (not .Values.history.databaseUrl.name) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: portlight-data
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
  annotations:
    # It holds the incidents, which neither an uninstall nor a move to PostgreSQL should take along.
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
