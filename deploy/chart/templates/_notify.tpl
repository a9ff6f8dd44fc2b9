{{/* Variables and not flags, so that `portlight notify test` in the pod has the same receivers. */}}
{{- define "portlight.notifyEnv" -}}
{{- $notify := .Values.notify | default dict -}}
{{- range $name, $secret := dict "WEBHOOK" $notify.webhook "SLACK_WEBHOOK" $notify.slackWebhook "PAGERDUTY_KEY" $notify.pagerdutyKey }}
  {{- if ($secret | default dict).name }}
- name: PORTLIGHT_{{ $name }}
  valueFrom:
    secretKeyRef: {{ toJson $secret }}
  {{- end }}
{{- end }}
{{- $values := dict "NOTIFY_AFTER" $notify.after "PAGERDUTY_URL" $notify.pagerdutyUrl "NODE_EVENTS" $notify.nodeEvents }}
{{- $_ := set $values "ALERTMANAGER" ($notify.alertmanagers | default list | join ",") }}
{{- $_ := set $values "METRICS_DETAILS" .Values.prometheusRule.details }}
{{- range $name, $value := $values }}
  {{- if $value }}
- name: PORTLIGHT_{{ $name }}
  value: {{ quote $value }}
  {{- end }}
{{- end }}
{{- end }}
