{{- $persistence := .Values.history.persistence }}
{{- if and .Values.server.enabled $persistence.enabled (not $persistence.existingClaim) (not .Values.history.databaseUrl.name) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: portlight-data
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
  annotations:
    # Keeps history and incidents after an uninstall, or a change of values that leaves the claim out.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  accessModes: [ReadWriteOnce]
  {{- with $persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ $persistence.size }}
{{- end }}
