{{- if .Values.agent.allowTokenRenewal }}
{{- $labels := include "portlight.labels" (list . "agent") }}
# RBAC alone would let the holder of one node's token ask for any other node's.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: portlight-agent-token
  labels: {{- $labels | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote .Release.Namespace }}
    resourceRules:
      - apiGroups: ['']
        apiVersions: ['*']
        resources: [serviceaccounts/token]
        operations: [CREATE]
  matchConditions:
    - name: is-agent
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:portlight-agent'
  validations:
    - expression: "!request.userInfo.?extra[?'authentication.kubernetes.io/pod-name'].hasValue()"
      reason: Forbidden
      message: a pod's token is renewed by kubelet
    - expression: >-
        object.spec.?boundObjectRef.?kind.orValue('') == 'Node' &&
        object.spec.boundObjectRef.name in request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([])
      reason: Forbidden
      message: an agent may only renew a token that is bound to its own Node
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: portlight-agent-token
  labels: {{- $labels | nindent 4 }}
spec:
  policyName: portlight-agent-token
  validationActions: [Deny]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: portlight-agent-token
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [serviceaccounts/token]
    resourceNames: [portlight-agent]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: portlight-agent-token
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: portlight-agent-token }
subjects:
  - { kind: ServiceAccount, name: portlight-agent, namespace: {{ quote .Release.Namespace }} }
{{- end }}
