{{- if (.Values.notify | default dict).nodeEvents }}
{{- $labels := include "portlight.labels" (list . "server") }}
# A Node has no namespace, so its Events are written to `default`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: portlight-events
  namespace: default
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: portlight-events
  namespace: default
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: portlight-events }
subjects:
  - { kind: ServiceAccount, name: portlight-server, namespace: {{ quote .Release.Namespace }} }
{{- end }}
