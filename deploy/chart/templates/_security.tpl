{{/* "true" on OpenShift, else nothing. */}}
{{- define "portlight.openshift" -}}
{{- $setting := toString .Values.openshift -}}
{{- if or (eq $setting "true") (and (ne $setting "false") (.Capabilities.APIVersions.Has "security.openshift.io/v1")) -}}
true
{{- end -}}
{{- end }}

{{/* Takes (list defaults-as-YAML overrides). Each key of the overrides replaces the default, and {} removes it. */}}
{{- define "portlight.override" -}}
{{- $result := fromYaml (first .) -}}
{{- range $key, $value := last . -}}
  {{- if has (toJson $value) (list "{}" "null") -}}
    {{- $_ := unset $result $key -}}
  {{- else -}}
    {{- $_ := set $result $key $value -}}
  {{- end -}}
{{- end -}}
{{- toYaml $result -}}
{{- end }}

{{/* Defaults stand here and not in values.yaml, because `helm upgrade --reuse-values` ignores a new chart's values. */}}
{{- define "portlight.agentSecurityDefaults" -}}
# Only uid 0 keeps added capabilities.
runAsUser: 0
runAsGroup: 0
privileged: false
# The API server refuses a privileged container that forbids escalation.
allowPrivilegeEscalation: {{ dig "privileged" false (.Values.agent.securityContext | default dict) }}
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
  # To read /proc/PID/fd: the first for root's processes, both for those of other users.
  add:
    - SYS_PTRACE
    - DAC_READ_SEARCH
    {{- if .Values.agent.readForwardingRules }}
    # The kernel shows its rules only to who may change them, and iptables-legacy asks through a raw socket.
    - NET_ADMIN
    - NET_RAW
    {{- end }}
seccompProfile: { type: RuntimeDefault }
# The runtime's default AppArmor profile and SELinux type both deny those reads.
appArmorProfile: { type: Unconfined }
seLinuxOptions: { type: spc_t }
{{- end }}

{{- define "portlight.agentSecurityContext" -}}
{{- include "portlight.override" (list (include "portlight.agentSecurityDefaults" .) .Values.agent.securityContext) -}}
{{- end }}

{{- define "portlight.serverSecurityContext" -}}
{{- $defaults := "{allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}" -}}
{{- include "portlight.override" (list $defaults .Values.server.securityContext) -}}
{{- end }}

{{- define "portlight.serverPodSecurityContext" -}}
{{- $context := deepCopy (.Values.server.podSecurityContext | default dict) -}}
{{- if include "portlight.openshift" . -}}
  {{- /* restricted-v2 assigns ids from the namespace's range, and refuses a pod that asks for the default, 1000. */ -}}
  {{- range list "runAsUser" "runAsGroup" "fsGroup" -}}
    {{- if eq (get $context . | toString) "1000" -}}
      {{- $_ := unset $context . -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- include "portlight.override" (list "{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}" $context) -}}
{{- end }}
