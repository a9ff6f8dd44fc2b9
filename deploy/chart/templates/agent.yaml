apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: portlight-agent
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "agent") | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "portlight.selector" "agent" | nindent 6 }}
  {{- /* One at a time, a single broken node would hold up the rollout. */}}
  updateStrategy: {{ .Values.agent.updateStrategy | default (fromYaml "rollingUpdate: {maxUnavailable: 10%}") | toJson }}
  template:
    metadata: {{- include "portlight.podMetadata" (list . "agent") | nindent 6 }}
    spec:
      {{- include "portlight.podSpec" (list . "agent") | nindent 6 }}
      hostNetwork: true
      hostPID: true
      # The node's resolver, not cluster DNS.
      dnsPolicy: Default
      {{- $tolerations := .Values.agent.tolerations }}
      tolerations: {{ kindIs "slice" $tolerations | ternary $tolerations (list (dict "operator" "Exists")) | toJson }}
      affinity: {{- include "portlight.override" (list (include "portlight.agentAffinityDefaults" .) .Values.agent.affinity) | nindent 8 }}
      containers:
        - name: agent
          {{- include "portlight.agentImage" . | nindent 10 }}
          args:
            - agent
            - {{ print "--api-server=" (include "portlight.apiServer" .) | quote }}
            - --namespace={{ .Release.Namespace }}
            {{- if .Values.catalog }}
            - --catalog=/etc/portlight/catalog.yaml
            {{- end }}
            {{- range .Values.agent.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: PORTLIGHT_NODE_NAME
              valueFrom:
                fieldRef: { fieldPath: spec.nodeName }
          resources: {{- toYaml .Values.agent.resources | nindent 12 }}
          securityContext: {{- include "portlight.agentSecurityContext" . | nindent 12 }}
          {{- if .Values.catalog }}
          volumeMounts:
            - { name: catalog, mountPath: /etc/portlight, readOnly: true }
          {{- end }}
        {{- with .Values.agent.extraContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- if .Values.catalog }}
      volumes:
        - name: catalog
          configMap: { name: portlight-catalog }
      {{- end }}
