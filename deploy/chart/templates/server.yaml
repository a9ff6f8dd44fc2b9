{{- if .Values.server.enabled }}
{{- $server := .Values.server }}
{{- $database := .Values.history.databaseUrl }}
{{- $persistence := .Values.history.persistence }}
{{- if and (gt (int $server.replicas) 1) (not $database.name) }}
  {{- fail "server.replicas above 1 needs history.databaseUrl.name: replicas cannot share SQLite." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: portlight-server
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "portlight.labels" (list . "server") | nindent 4 }}
spec:
  replicas: {{ $server.replicas }}
  strategy:
    {{- if $database.name }}
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- else }}
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "portlight.selector" "server" | nindent 6 }}
  template:
    metadata: {{- include "portlight.podMetadata" (list . "server") | nindent 6 }}
    spec:
      {{- include "portlight.podSpec" (list . "server") | nindent 6 }}
      securityContext: {{- include "portlight.serverPodSecurityContext" . | nindent 8 }}
      {{- with $server.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $server.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "portlight.selector" "server" | nindent 14 }}
      containers:
        - name: server
          {{- include "portlight.image" . | nindent 10 }}
          args:
            - serve
            {{- include "portlight.serverFlags" . | nindent 12 }}
          {{- $env := $server.extraEnv }}
          {{- range $name, $secret := dict "PORTLIGHT_DATABASE_URL" $database "PORTLIGHT_OIDC_CLIENT_SECRET" .Values.auth.oidc.clientSecret }}
            {{- if $secret.name }}
              {{- $env = append $env (dict "name" $name "valueFrom" (dict "secretKeyRef" $secret)) }}
            {{- end }}
          {{- end }}
          {{- range include "portlight.notifyEnv" . | fromYamlArray }}
            {{- $env = append $env . }}
          {{- end }}
          {{- with $env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - { name: http, containerPort: 3000 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml $server.resources | nindent 12 }}
          securityContext: {{- include "portlight.serverSecurityContext" . | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /var/lib/portlight }
            - { name: tmp, mountPath: /tmp }
            {{- if .Values.catalog }}
            - { name: catalog, mountPath: /etc/portlight, readOnly: true }
            {{- end }}
            {{- if .Values.policy }}
            - { name: policy, mountPath: /etc/portlight-policy, readOnly: true }
            {{- end }}
            {{- with $server.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        {{- with $server.extraContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      volumes:
        - name: data
          {{- if and $persistence.enabled (not $database.name) }}
          persistentVolumeClaim:
            claimName: {{ $persistence.existingClaim | default "portlight-data" | quote }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- if .Values.catalog }}
        - name: catalog
          configMap: { name: portlight-catalog }
        {{- end }}
        {{- if .Values.policy }}
        - name: policy
          configMap: { name: portlight-policy }
        {{- end }}
        {{- with $server.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
