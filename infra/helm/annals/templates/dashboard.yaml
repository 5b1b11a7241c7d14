{{- if .Values.monitoring.dashboard }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "annals.name" . }}-dashboard
  labels:
    {{- include "annals.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  annals.json: | {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
