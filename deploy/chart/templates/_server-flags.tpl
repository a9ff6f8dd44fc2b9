{{- define "portlight.serverFlags" -}}
- {{ print "--host=" (.Values.server.host | default "::") | quote }}
- --port=3000
- --namespace={{ .Release.Namespace }}
- --data-dir=/var/lib/portlight
- --retention={{ .Values.history.retention }}
- --allowed-host=portlight
{{- range list "" ".svc" ".svc.cluster.local" }}
- --allowed-host=portlight.{{ $.Release.Namespace }}{{ . }}
{{- end }}
{{- with .Values.externalUrl }}
- {{ print "--external-url=" . | quote }}
{{- end }}
{{- with .Values.clusterName }}
- --cluster-name={{ . }}
{{- end }}
{{- range .Values.readLogs }}
- --read-logs={{ . }}
{{- end }}
{{- if .Values.catalog }}
- --catalog=/etc/portlight/catalog.yaml
{{- end }}
{{- if .Values.policy }}
- --policy=/etc/portlight-policy/policy.yaml
{{- end }}
{{ include "portlight.authFlags" . }}
{{- range .Values.server.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{/* Fails the install, naming the value, on settings that would otherwise crash-loop the server. */}}
{{- define "portlight.authFlags" -}}
{{- $auth := .Values.auth -}}
- --auth={{ $auth.mode }}
{{- $groupFlags := list }}
{{- range $auth.allowedGroups }}
  {{- $groupFlags = append $groupFlags (print "--allowed-group=" .) }}
{{- end }}
{{- range $auth.viewerGroups }}
  {{- $groupFlags = append $groupFlags (print "--viewer-group=" .) }}
{{- end }}
{{- range $auth.grants }}
  {{- $groupFlags = append $groupFlags (printf "--grant=%s:%s:%s" .role .cluster .group) }}
{{- end }}
{{- if and $groupFlags (has $auth.mode (list "token" "none")) }}
  {{- fail "auth.allowedGroups applies only to auth.mode oidc and proxy, as do auth.viewerGroups and auth.grants. With tokens, bind the ClusterRole portlight-viewer." }}
{{- end }}
{{- range $groupFlags }}
  {{- if and (contains "," .) (eq $auth.mode "proxy") }}
    {{- fail "With auth.mode proxy, a name in auth.allowedGroups cannot hold a comma, nor one in auth.viewerGroups or auth.grants: commas separate the groups in the proxy's header." }}
  {{- end }}
- {{ replace "," "\\," . | quote }}
{{- end }}
{{- if $auth.rbacRoles }}
  {{- if not (or (eq $auth.mode "token") (and $auth.allowTokens (ne $auth.mode "none"))) }}
    {{- fail "auth.rbacRoles applies only to auth.mode token and to auth.allowTokens." }}
  {{- end }}
- --rbac-roles
{{- end }}
{{- if $auth.allowTokens }}
- --allow-tokens
{{- end }}
{{- if eq $auth.mode "oidc" }}
  {{- $_ := required "auth.mode oidc needs externalUrl, to which the provider sends users back." .Values.externalUrl }}
  {{- if not $groupFlags }}
    {{- fail "auth.mode oidc needs auth.allowedGroups. '*' admits everyone whom the provider signs in." }}
  {{- end }}
- {{ print "--oidc-issuer=" (required "auth.mode oidc needs auth.oidc.issuer." $auth.oidc.issuer) | quote }}
- {{ print "--oidc-client-id=" (required "auth.mode oidc needs auth.oidc.clientId." $auth.oidc.clientId) | quote }}
- {{ print "--oidc-groups-claim=" $auth.oidc.groupsClaim | quote }}
  {{- if kindIs "slice" $auth.oidc.scopes }}
- {{ print "--oidc-scope=" (join "," $auth.oidc.scopes) | quote }}
  {{- end }}
{{- else if eq $auth.mode "proxy" }}
- {{ print "--trusted-proxy=" (join "," $auth.proxy.trusted | required "auth.mode proxy needs auth.proxy.trusted, the proxy's addresses.") | quote }}
- --proxy-user-header={{ $auth.proxy.userHeader }}
- --proxy-groups-header={{ $auth.proxy.groupsHeader }}
{{- end }}
{{- end }}
