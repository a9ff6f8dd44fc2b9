{{- if and .Values.server.enabled .Values.ingress.enabled }}
{{- $host := (required "ingress.enabled needs externalUrl, which gives the host." .Values.externalUrl | urlParse).hostname | lower }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: portlight
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
  {{- with .Values.ingress.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ include "portlight.path" . | quote }}
            pathType: Prefix
            backend:
              service:
                name: portlight
                port: { name: http }
{{- end }}
