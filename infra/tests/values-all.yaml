# On top of values-required.yaml, turns on every part of the chart.
image:
  tag: "1.0"
  pullSecrets: [{name: registry}]
env:
  - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://collector:4318"}
migration:
  urlKey: DIRECT_DATABASE_URL
ingress:
  enabled: true
  className: nginx
  annotations: {cert-manager.io/cluster-issuer: public}
  tlsSecret: annals-tls
monitoring:
  enabled: true
  labels: {release: prometheus}
  dashboard: true
volumes:
  - {name: ca, secret: {secretName: postgres-ca}}
volumeMounts:
  - {name: ca, mountPath: /etc/postgres-ca, readOnly: true}
podAnnotations: {example.com/team: storage}
nodeSelector: {kubernetes.io/os: linux}
tolerations:
  - {key: storage, operator: Exists}
