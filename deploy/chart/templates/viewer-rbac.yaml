{{- $labels := include "portlight.labels" (list . "viewer") -}}
# Whoever has this role may sign in with a token.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: portlight-viewer
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [portlight.dev]
    resources: [sockettables]
    verbs: [get, list, watch]
---
# With auth.rbacRoles, it takes this role to change anything. No such resource exists in the cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: portlight-editor
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [portlight.dev]
    resources: [dashboards]
    verbs: [update]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: portlight-viewer
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: portlight-viewer
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: portlight-viewer }
subjects:
  - { kind: ServiceAccount, name: portlight-viewer, namespace: {{ quote .Release.Namespace }} }
