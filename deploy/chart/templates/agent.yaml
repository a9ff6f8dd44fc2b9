apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: portlight-agent
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "agent") | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "portlight.selector" "agent" | nindent 6 }}
  updateStrategy:
    rollingUpdate:
      # One at a time, a single broken node would hold up the rollout.
      maxUnavailable: 10%
  template:
    metadata: {{- include "portlight.podMetadata" (list . "agent") | nindent 6 }}
    spec:
      {{- include "portlight.podSpec" (list . "agent") | nindent 6 }}
      hostNetwork: true
      hostPID: true
      # The node's resolver, not cluster DNS.
      dnsPolicy: Default
      tolerations:
        - operator: Exists
      affinity:
        nodeAffinity:
          # Virtual nodes run no DaemonSet pods, which would stay Pending.
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - { key: type, operator: NotIn, values: [virtual-kubelet] }
                  - { key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate] }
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
      volumes:
        - name: catalog
          configMap: { name: portlight-catalog }
          {{- end }}
