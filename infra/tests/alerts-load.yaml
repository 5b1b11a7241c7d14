rule_files: [../helm/annals/files/alerts.yaml]

tests:
  - name: a tenth of appends take seconds
    interval: 1m
    input_series:
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="0.1"}'
        values: 0+90x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="1"}'
        values: 0+90x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="2"}'
        values: 0+100x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="+Inf"}'
        values: 0+100x20
    alert_rule_test:
      - {alertname: AnnalsAppendsSlow, eval_time: 9m, exp_alerts: []}
      - alertname: AnnalsAppendsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "One append in a hundred takes over 1.9s."
              runbook: docs/operations/alerts.md#annalsappendsslow

  - name: only exports are slow
    interval: 1m
    input_series:
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="0.1"}'
        values: 0+100x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="1"}'
        values: 0+100x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="2"}'
        values: 0+100x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/docs/{id}/entries", le="+Inf"}'
        values: 0+100x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/export", le="0.1"}'
        values: 0+0x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/export", le="1"}'
        values: 0+0x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/export", le="2"}'
        values: 0+100x20
      - series: 'annals_http_request_duration_seconds_bucket{job="annals", instance="a", route="/v1/export", le="+Inf"}'
        values: 0+100x20
    alert_rule_test:
      - {alertname: AnnalsAppendsSlow, eval_time: 20m, exp_alerts: []}

  - name: a queue that stays, and one that comes and goes
    interval: 1m
    input_series:
      - series: 'annals_append_queue_length{job="annals", instance="a"}'
        values: 1500x10
      - series: 'annals_append_queue_length{job="annals", instance="b"}'
        values: 5000x3 0 5000x5
    alert_rule_test:
      - alertname: AnnalsAppendsQueueing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: annals, instance: a}
            exp_annotations:
              summary: "1500 appends wait on a."
              runbook: docs/operations/alerts.md#annalsappendsqueueing

  - name: one pool is busy, and one is open but idle
    interval: 1m
    input_series:
      - series: 'annals_db_connections{job="annals", instance="a", state="busy"}'
        values: 19x10
      - series: 'annals_db_connections_max{job="annals", instance="a"}'
        values: 20x10
      - series: 'annals_db_connections{job="annals", instance="b", state="busy"}'
        values: 1x10
      - series: 'annals_db_connections{job="annals", instance="b", state="idle"}'
        values: 19x10
      - series: 'annals_db_connections_max{job="annals", instance="b"}'
        values: 20x10
    alert_rule_test:
      - {alertname: AnnalsPoolFull, eval_time: 4m, exp_alerts: []}
      - alertname: AnnalsPoolFull
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: annals, instance: a}
            exp_annotations:
              summary: "a has nearly all its connections in use."
              runbook: docs/operations/alerts.md#annalspoolfull

  - name: one tenant is throttled often, and one rarely
    interval: 1m
    input_series:
      - series: 'annals_http_requests_total{job="annals", instance="a", tenant="loud", status="200"}'
        values: 0+75x20
      - series: 'annals_http_requests_total{job="annals", instance="a", tenant="loud", status="429"}'
        values: 0+25x20
      - series: 'annals_http_requests_total{job="annals", instance="a", tenant="quiet", status="200"}'
        values: 0+99x20
      - series: 'annals_http_requests_total{job="annals", instance="a", tenant="quiet", status="429"}'
        values: 0+1x20
    alert_rule_test:
      - {alertname: AnnalsTenantThrottled, eval_time: 14m, exp_alerts: []}
      - alertname: AnnalsTenantThrottled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: loud}
            exp_annotations:
              summary: "Tenant loud gets 429 for 25% of its requests."
              runbook: docs/operations/alerts.md#annalstenantthrottled
