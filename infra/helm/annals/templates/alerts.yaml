{{- if .Values.monitoring.enabled }}
{{- /* The operator names the job after the Service. Each release's rules see only its own nodes. */}}
{{- $own := printf "job=%q, namespace=%q" (include "annals.name" .) .Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "annals.name" . }}
  labels: {{ include "annals.labels" . | fromYaml | merge (deepCopy .Values.monitoring.labels) | toJson }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "job=\"annals\"" $own | trim | nindent 2 }}
{{- end }}
