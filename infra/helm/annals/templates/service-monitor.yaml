{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "annals.name" . }}
  labels: {{ include "annals.labels" . | fromYaml | merge (deepCopy .Values.monitoring.labels) | toJson }}
spec:
  selector:
    matchLabels: {{- include "annals.nodes" . | nindent 6 }}
  endpoints:
    - port: http
      interval: 15s
      authorization:
        credentials:
          name: {{ .Values.existingSecret | quote }}
          key: ANNALS_OPERATOR_KEY
{{- end }}
