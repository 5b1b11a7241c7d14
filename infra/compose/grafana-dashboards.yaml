apiVersion: 1
providers:
  - name: Annals
    type: file
    options:
      path: /etc/grafana/dashboards
