apiVersion: v1
kind: Service
metadata:
  name: {{ include "annals.name" . }}
  labels: {{- include "annals.nodes" . | nindent 4 }}
spec:
  selector: {{- include "annals.nodes" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
