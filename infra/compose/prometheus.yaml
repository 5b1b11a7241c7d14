global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

# Alerts only show in Prometheus until an `alerting` section names your Alertmanager.

scrape_configs:
  # The rules select this name.
  - job_name: annals
    authorization:
      credentials_file: operator-key
    static_configs:
      - targets: ["annals:7420"]
