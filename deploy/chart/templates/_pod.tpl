{{/* What both pods share. Takes (list $ component). */}}
{{- define "portlight.podSpec" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
serviceAccountName: portlight-{{ last . }}
{{- /* The Service would otherwise set PORTLIGHT_PORT=tcp://..., which is also the variable of --port. */}}
enableServiceLinks: false
nodeSelector: {{- merge (dict "kubernetes.io/os" "linux") $values.nodeSelector | toYaml | nindent 2 }}
{{- with $values.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with concat (dig "imagePullSecrets" list ($root.Values.global | default dict)) $root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ if kindIs "map" . }}{{ quote .name }}{{ else }}{{ quote . }}{{ end }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "portlight.image" -}}
{{- $image := .Values.image -}}
{{- $repository := $image.repository -}}
{{- with (.Values.global | default dict).imageRegistry -}}
  {{- $registry := print (trimSuffix "/" .) "/" -}}
  {{- /* As for Docker, a repository's first part is a registry if it has a dot or a port, or is localhost. */ -}}
  {{- $repository = print $registry (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" (trimPrefix $registry $repository) "") -}}
{{- end -}}
{{- if $image.digest -}}
image: {{ printf "%s@%s" $repository $image.digest | quote }}
{{- else -}}
image: {{ printf "%s:%s" $repository ($image.tag | default .Chart.AppVersion) | quote }}
{{- end }}
imagePullPolicy: {{ $image.pullPolicy }}
{{- end }}

{{/*
The server's image can run the agent too. So whoever names one image, by repository or digest, gets it for both, and only a
published chart that is left on its own registry takes the agent's small image unasked.
*/}}
{{- define "portlight.agentImage" -}}
{{- $image := deepCopy .Values.image -}}
{{- $own := .Values.agent.image | default dict -}}
{{- $published := eq $image.repository (index .Chart.Annotations "portlight.dev/published-image") -}}
{{- if $own.repository -}}
  {{- $_ := set $image "repository" $own.repository -}}
  {{- $_ := set $image "digest" $own.digest -}}
{{- else if $own.digest -}}
  {{- fail "agent.image.digest needs agent.image.repository." -}}
{{- else if and $published (not $image.digest) -}}
  {{- $_ := set $image "repository" (print $image.repository "-agent") -}}
{{- end -}}
{{- include "portlight.image" (dict "Values" (dict "image" $image "global" .Values.global) "Chart" .Chart) -}}
{{- end }}

{{/* Virtual nodes run no DaemonSet pods, which would stay Pending. */}}
{{- define "portlight.agentAffinityDefaults" -}}
nodeAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: type, operator: NotIn, values: [virtual-kubelet] }
          - { key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate] }
{{- end }}
