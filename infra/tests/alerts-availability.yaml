rule_files: [../helm/annals/files/alerts.yaml]

tests:
  - name: one node goes, then the other
    interval: 1m
    input_series:
      - series: 'up{job="annals", instance="a"}'
        values: 1x4 0x30
      - series: 'up{job="annals", instance="b"}'
        values: 1x19 0x15
    alert_rule_test:
      - {alertname: AnnalsNodeDown, eval_time: 9m, exp_alerts: []}
      - alertname: AnnalsNodeDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: annals, instance: a}
            exp_annotations:
              summary: "a does not answer Prometheus."
              runbook: docs/operations/alerts.md#annalsnodedown
      - {alertname: AnnalsDown, eval_time: 19m, exp_alerts: []}
      - alertname: AnnalsDown
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No node answers Prometheus."
              runbook: docs/operations/alerts.md#annalsdown
      - {alertname: AnnalsNodeDown, eval_time: 30m, exp_alerts: []}

  - name: the last node leaves service discovery
    interval: 1m
    input_series:
      - series: 'up{job="annals", instance="a"}'
        values: 1x4 stale
    alert_rule_test:
      - {alertname: AnnalsDown, eval_time: 4m, exp_alerts: []}
      - alertname: AnnalsDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No node answers Prometheus."
              runbook: docs/operations/alerts.md#annalsdown

  - name: the database blinks, then stays away
    interval: 1m
    input_series:
      - series: 'annals_db_up{job="annals", instance="a"}'
        values: 1 0 1 1 0 0 0 1
    alert_rule_test:
      - {alertname: AnnalsDatabaseDown, eval_time: 1m, exp_alerts: []}
      - alertname: AnnalsDatabaseDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: annals, instance: a}
            exp_annotations:
              summary: "a cannot use its database."
              runbook: docs/operations/alerts.md#annalsdatabasedown
      - {alertname: AnnalsDatabaseDown, eval_time: 7m, exp_alerts: []}

  - name: one node's database is read-only, and another's is away
    interval: 1m
    input_series:
      - series: 'annals_db_up{job="annals", instance="a"}'
        values: 1x7
      - series: 'annals_db_writable{job="annals", instance="a"}'
        values: 1 0 1 1 0 0 0 1
      - series: 'annals_db_up{job="annals", instance="b"}'
        values: 0x7
      - series: 'annals_db_writable{job="annals", instance="b"}'
        values: 0x7
    alert_rule_test:
      - {alertname: AnnalsWritesRefused, eval_time: 1m, exp_alerts: []}
      - alertname: AnnalsWritesRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: annals, instance: a}
            exp_annotations:
              summary: "a cannot write to its database."
              runbook: docs/operations/alerts.md#annalswritesrefused
      - {alertname: AnnalsWritesRefused, eval_time: 7m, exp_alerts: []}

  - name: a tenth of requests fail, however many probes pass
    interval: 1m
    input_series:
      - series: 'annals_http_requests_total{job="annals", instance="a", route="/v1/docs/{id}/entries", status="200"}'
        values: 0+90x20
      - series: 'annals_http_requests_total{job="annals", instance="a", route="/v1/docs/{id}/entries", status="503"}'
        values: 0+10x20
      - series: 'annals_http_requests_total{job="annals", instance="a", route="/healthz", status="200"}'
        values: 0+9000x20
    alert_rule_test:
      - {alertname: AnnalsRequestsFailing, eval_time: 4m, exp_alerts: []}
      - alertname: AnnalsRequestsFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "10% of requests fail."
              runbook: docs/operations/alerts.md#annalsrequestsfailing

  - name: a caller's mistakes and a failed probe are not failed requests
    interval: 1m
    input_series:
      - series: 'annals_http_requests_total{job="annals", instance="a", route="/v1/docs/{id}/entries", status="409"}'
        values: 0+50x20
      - series: 'annals_http_requests_total{job="annals", instance="a", route="/v1/keys", status="501"}'
        values: 0+50x20
      - series: 'annals_http_requests_total{job="annals", instance="a", route="/readyz", status="503"}'
        values: 0+12x20
    alert_rule_test:
      - {alertname: AnnalsRequestsFailing, eval_time: 20m, exp_alerts: []}

  - name: the very first 500 shows, and so does the second
    interval: 1m
    input_series:
      - series: 'annals_http_requests_total{job="annals", instance="a", tenant="t", route="/v1/docs/{id}/entries", status="500"}'
        values: _x10 1x29 2x30
    alert_rule_test:
      - {alertname: AnnalsInternalError, eval_time: 9m, exp_alerts: []}
      - alertname: AnnalsInternalError
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t, route: "/v1/docs/{id}/entries"}
            exp_annotations:
              summary: "/v1/docs/{id}/entries answered 500."
              runbook: docs/operations/alerts.md#annalsinternalerror
      - {alertname: AnnalsInternalError, eval_time: 35m, exp_alerts: []}
      - alertname: AnnalsInternalError
        eval_time: 41m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t, route: "/v1/docs/{id}/entries"}
            exp_annotations:
              summary: "/v1/docs/{id}/entries answered 500."
              runbook: docs/operations/alerts.md#annalsinternalerror
      - {alertname: AnnalsInternalError, eval_time: 60m, exp_alerts: []}
