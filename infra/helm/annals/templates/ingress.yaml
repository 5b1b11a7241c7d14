{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.publicUrl).hostname }}
{{- /* Annals has its own limits on size, and an import has none. Imports, exports and events stream. */}}
{{- $defaults := dict
  "nginx.ingress.kubernetes.io/proxy-body-size" "0"
  "nginx.ingress.kubernetes.io/proxy-request-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-read-timeout" "3600"
  "nginx.org/client-max-body-size" "0"
  "nginx.org/proxy-buffering" "false"
  "nginx.org/proxy-read-timeout" "3600s"
}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "annals.name" . }}
  labels: {{- include "annals.labels" . | nindent 4 }}
  annotations: {{ toJson (mergeOverwrite $defaults .Values.ingress.annotations) }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "annals.name" . }}
                port:
                  name: http
{{- end }}
