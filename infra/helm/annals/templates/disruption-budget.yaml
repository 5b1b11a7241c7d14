apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "annals.name" . }}
  labels: {{- include "annals.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # While the database is away no node is ready, and that must not block draining a machine.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "annals.nodes" . | nindent 6 }}
