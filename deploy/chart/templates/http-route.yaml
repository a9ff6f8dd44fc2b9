{{- $route := .Values.httpRoute | default dict }}
{{- if and .Values.server.enabled $route.enabled }}
{{- $url := required "httpRoute.enabled needs externalUrl, which gives the host." .Values.externalUrl | urlParse }}
{{- if not $route.parentRefs }}
  {{- fail "httpRoute.enabled needs httpRoute.parentRefs, which names the Gateway." }}
{{- end }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: portlight
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
  {{- include "portlight.annotations" $route | nindent 2 }}
spec:
  {{- /* The API server's defaults are written out, or Argo CD would show the route as changed for ever. */}}
  parentRefs:
    {{- range $route.parentRefs }}
    - {{ merge (deepCopy .) (dict "group" "gateway.networking.k8s.io" "kind" "Gateway") | toJson }}
    {{- end }}
  hostnames: [{{ lower $url.hostname | quote }}]
  rules:
    - matches:
        - path: { type: PathPrefix, value: {{ include "portlight.path" . | quote }} }
      backendRefs:
        - { group: '', kind: Service, name: portlight, port: 80, weight: 1 }
{{- end }}
