{{/* The API server's own address, which needs neither kube-proxy nor cluster DNS. */}}
{{- define "portlight.apiServer" -}}
{{- if .Values.agent.apiServer -}}
  {{- .Values.agent.apiServer -}}
{{- else -}}
  {{- $found := list -}}
  {{- $slice := lookup "discovery.k8s.io/v1" "EndpointSlice" "default" "kubernetes" -}}
  {{- range $slice.endpoints -}}
    {{- if dig "conditions" "ready" true . -}}
      {{- $found = append $found (list (first .addresses) (first $slice.ports).port) -}}
    {{- end -}}
  {{- end -}}
  {{- if not $found -}}
    {{- range $subset := (lookup "v1" "Endpoints" "default" "kubernetes").subsets -}}
      {{- range .addresses -}}
        {{- $found = append $found (list .ip (first $subset.ports).port) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- if not $found -}}
    {{- fail "Set agent.apiServer to the API server's address as nodes reach it, such as --set agent.apiServer=https://10.0.0.1:6443. It could not be looked up, as under `helm template` or Argo CD. `kubectl -n default get endpointslice kubernetes` shows it." -}}
  {{- end -}}
  {{- $address := first (first $found) -}}
  {{- printf (contains ":" $address | ternary "https://[%s]:%d" "https://%s:%d") $address (last (first $found) | int) -}}
{{- end -}}
{{- end }}

{{/* The dashboard's URL: externalUrl, or else that of the port-forward in NOTES.txt. */}}
{{- define "portlight.url" -}}
{{- .Values.externalUrl | default "http://localhost:3000" | trimSuffix "/" -}}
{{- end }}

{{/* The path of externalUrl, under which the server then serves. */}}
{{- define "portlight.path" -}}
{{- (include "portlight.url" . | urlParse).path | default "/" -}}
{{- end }}
