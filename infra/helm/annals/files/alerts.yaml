# Prometheus's alert rules, for Compose and the chart alike. Each has a section in
# docs/operations/alerts.md and a test in infra/tests/. Every selector names the job, which the
# chart replaces with its own.
groups:
  - name: annals-availability
    rules:
      - alert: AnnalsDown
        expr: absent(up{job="annals"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No node answers Prometheus.
          runbook: docs/operations/alerts.md#annalsdown

      - alert: AnnalsNodeDown
        expr: up{job="annals"} == 0 and on () count(up{job="annals"} == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."
          runbook: docs/operations/alerts.md#annalsnodedown

      - alert: AnnalsDatabaseDown
        expr: annals_db_up{job="annals"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use its database."
          runbook: docs/operations/alerts.md#annalsdatabasedown

      # Such a node is not ready, so it may get no requests that could fail.
      - alert: AnnalsWritesRefused
        expr: annals_db_writable{job="annals"} == 0 and annals_db_up{job="annals"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to its database."
          runbook: docs/operations/alerts.md#annalswritesrefused

      - alert: AnnalsRequestsFailing
        expr: |
          sum(rate(annals_http_requests_total{job="annals", route!="/readyz", status=~"500|503"}[5m]))
            / sum(rate(annals_http_requests_total{job="annals", route!~"/healthz|/readyz|/metrics"}[5m]))
            > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail."
          runbook: docs/operations/alerts.md#annalsrequestsfailing

      # A counter appears with its first error, and `increase` does not see that one.
      - alert: AnnalsInternalError
        expr: |
          count by (tenant, route) (
            increase(annals_http_requests_total{job="annals", status="500"}[15m]) > 0
            or (
              annals_http_requests_total{job="annals", status="500"}
              unless last_over_time(annals_http_requests_total{job="annals", status="500"}[1h] offset 15m)
            )
          )
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.route }} answered 500."
          runbook: docs/operations/alerts.md#annalsinternalerror

  - name: annals-load
    rules:
      - alert: AnnalsAppendsSlow
        expr: |
          histogram_quantile(0.99, sum by (le) (
            rate(annals_http_request_duration_seconds_bucket{job="annals", route=~"/v1/batch|/v1/batches|/v1/docs/.id./entries"}[5m])
          )) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One append in a hundred takes over {{ $value | humanizeDuration }}."
          runbook: docs/operations/alerts.md#annalsappendsslow

      - alert: AnnalsAppendsQueueing
        expr: annals_append_queue_length{job="annals"} > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} appends wait on {{ $labels.instance }}."
          runbook: docs/operations/alerts.md#annalsappendsqueueing

      - alert: AnnalsPoolFull
        expr: |
          avg_over_time(annals_db_connections{job="annals", state="busy"}[5m])
            / ignoring (state) annals_db_connections_max{job="annals"}
            > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has nearly all its connections in use."
          runbook: docs/operations/alerts.md#annalspoolfull

      - alert: AnnalsTenantThrottled
        expr: |
          sum by (tenant) (rate(annals_http_requests_total{job="annals", tenant!="", status="429"}[5m]))
            / sum by (tenant) (rate(annals_http_requests_total{job="annals"}[5m]))
            > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Tenant {{ $labels.tenant }} gets 429 for {{ $value | humanizePercentage }} of its requests."
          runbook: docs/operations/alerts.md#annalstenantthrottled

  # Gauges that come from the database are the same on every node, hence `max`.
  - name: annals-data
    rules:
      - alert: AnnalsJobsLate
        expr: max(annals_job_lag_seconds{job="annals", kind="job"}) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Retention or an erasure has been due for {{ $value | humanizeDuration }}."
          runbook: docs/operations/alerts.md#annalsjobslate

      - alert: AnnalsJobsFailing
        expr: max(annals_jobs_failing{job="annals"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Background jobs that keep failing: {{ $value }}."
          runbook: docs/operations/alerts.md#annalsjobsfailing

      - alert: AnnalsSealingLate
        expr: max(annals_job_lag_seconds{job="annals", kind="sealing"}) > 1800
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A document has been due for sealing for {{ $value | humanizeDuration }}."
          runbook: docs/operations/alerts.md#annalssealinglate

      - alert: AnnalsClockWrong
        expr: abs(annals_clock_offset_seconds{job="annals"}) > 5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and its database are {{ $value | humanizeDuration }} apart."
          runbook: docs/operations/alerts.md#annalsclockwrong

      # By the total and not by the counters of removals, so that a loss of any cause shows.
      - alert: AnnalsHistoryShrank
        expr: |
          max by (tenant) (annals_entries{job="annals"})
            < 0.5 * (max by (tenant) (max_over_time(annals_entries{job="annals"}[1h])) > 10000)
        labels: {severity: warning}
        annotations:
          summary: "Tenant {{ $labels.tenant }} has under half the entries that it had within the hour."
          runbook: docs/operations/alerts.md#annalshistoryshrank
