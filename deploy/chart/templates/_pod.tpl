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
{{- with $root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "portlight.image" -}}
{{- $image := .Values.image -}}
{{- if $image.digest -}}
image: {{ printf "%s@%s" $image.repository $image.digest | quote }}
{{- else -}}
image: {{ printf "%s:%s" $image.repository ($image.tag | default .Chart.AppVersion) | quote }}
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
{{- include "portlight.image" (dict "Values" (dict "image" $image) "Chart" .Chart) -}}
{{- end }}
