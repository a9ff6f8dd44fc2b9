# RBAC cannot say "only the object that is named after your node".
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: portlight-agent
  labels: {{- include "portlight.labels" (list . "agent") | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    # Keeps the policy away from kubelet's own Leases. Cluster-scoped objects always match.
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote .Release.Namespace }}
    resourceRules:
      - apiGroups: [portlight.dev]
        apiVersions: ['*']
        resources: [sockettables]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [coordination.k8s.io]
        apiVersions: ['*']
        resources: [leases]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: is-agent
      expression: >-
        request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:portlight-agent' ||
        'system:nodes' in request.userInfo.?groups.orValue([])
  variables:
    - name: node
      expression: >-
        request.userInfo.username.startsWith('system:node:')
        ? request.userInfo.username.substring(size('system:node:'))
        : request.userInfo.?extra[?'authentication.kubernetes.io/node-name'][?0].orValue('')
  validations:
    - expression: variables.node != ''
      reason: Forbidden
      message: this credential names no node; use a token that is bound to a Pod or a Node
    - expression: variables.node == request.?name.orValue('')
      reason: Forbidden
      messageExpression: "'the agent of node ' + variables.node + ' may write only its own SocketTable and Lease'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: portlight-agent
  labels: {{- include "portlight.labels" (list . "agent") | nindent 4 }}
spec:
  policyName: portlight-agent
  validationActions: [Deny]
