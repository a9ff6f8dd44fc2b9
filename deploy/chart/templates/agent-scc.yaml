{{- if include "portlight.openshift" . }}
{{- $labels := include "portlight.labels" (list . "agent") }}
{{- $context := include "portlight.agentSecurityContext" . | fromYaml }}
# Of OpenShift's own constraints only `privileged` admits the agent, and it allows far more than the agent asks for.
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  name: portlight-agent
  labels: {{- $labels | nindent 4 }}
priority: 0
allowHostNetwork: true
allowHostPID: true
allowHostIPC: false
allowHostPorts: false
allowHostDirVolumePlugin: false
allowPrivilegedContainer: {{ dig "privileged" false $context }}
allowPrivilegeEscalation: {{ dig "allowPrivilegeEscalation" true $context }}
readOnlyRootFilesystem: {{ dig "readOnlyRootFilesystem" false $context }}
allowedCapabilities: {{ dig "capabilities" "add" list $context | toJson }}
requiredDropCapabilities: {{ dig "capabilities" "drop" list $context | toJson }}
defaultAddCapabilities: []
seccompProfiles: [{{ eq (dig "seccompProfile" "type" "" $context) "RuntimeDefault" | ternary "runtime/default" "*" | quote }}]
runAsUser: { type: RunAsAny }
seLinuxContext: { type: RunAsAny }
fsGroup: { type: RunAsAny }
supplementalGroups: { type: RunAsAny }
# The catalog, and the service account's token.
volumes: [configMap, projected]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: portlight-agent-scc
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [portlight-agent]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: portlight-agent-scc
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: portlight-agent-scc }
subjects:
  - { kind: ServiceAccount, name: portlight-agent, namespace: {{ quote .Release.Namespace }} }
{{- end }}
