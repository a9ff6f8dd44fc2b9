{{- $labels := include "portlight.labels" (list . "server") -}}
{{- $namespace := quote .Release.Namespace -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: portlight-server
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
  {{- include "portlight.annotations" .Values.server.serviceAccount | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: portlight-server
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [nodes, pods, services, events]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list, watch]
  - apiGroups: [portlight.dev]
    resources: [sockettables]
    verbs: [list, watch]
  # Its UID is the cluster's key in history.
  - apiGroups: ['']
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
  {{- if or (eq .Values.auth.mode "token") .Values.auth.allowTokens }}
  # To check a user's token and permission. Creating a review stores nothing in the cluster.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: portlight-server
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: portlight-server }
subjects:
  - { kind: ServiceAccount, name: portlight-server, namespace: {{ $namespace }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: portlight-server
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: portlight-server
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: portlight-server }
subjects:
  - { kind: ServiceAccount, name: portlight-server, namespace: {{ $namespace }} }
{{- range .Values.readLogs }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: portlight-logs
  namespace: {{ quote . }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: portlight-logs
  namespace: {{ quote . }}
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: portlight-logs }
subjects:
  - { kind: ServiceAccount, name: portlight-server, namespace: {{ $namespace }} }
{{- end }}
