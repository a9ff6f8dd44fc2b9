{{- $labels := include "portlight.labels" (list . "agent") -}}
{{- $namespace := quote .Release.Namespace -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: portlight-agent
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
  {{- include "portlight.annotations" .Values.agent.serviceAccount | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: portlight-agent
  labels: {{- $labels | nindent 4 }}
rules:
  # Never `list`, which admits its holder to the dashboard.
  - apiGroups: [portlight.dev]
    resources: [sockettables]
    verbs: [get, create, patch]
  - apiGroups: ['']
    resources: [nodes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: portlight-agent
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: portlight-agent }
subjects:
  - { kind: ServiceAccount, name: portlight-agent, namespace: {{ $namespace }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: portlight-agent
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: portlight-agent
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: portlight-agent }
subjects:
  - { kind: ServiceAccount, name: portlight-agent, namespace: {{ $namespace }} }
{{- if .Values.agent.allowNodeCredentials }}
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:nodes' }
---
# A role of its own, because a kubelet may get its own Node already, and should get no other.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: portlight-node
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [portlight.dev]
    resources: [sockettables]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: portlight-node
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: portlight-node }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:nodes' }
{{- end }}
