rule_files: [../helm/annals/files/alerts.yaml]

tests:
  - name: two nodes report one late job
    interval: 1m
    input_series:
      - series: 'annals_job_lag_seconds{job="annals", instance="a", kind="job"}'
        values: 0+60x40
      - series: 'annals_job_lag_seconds{job="annals", instance="b", kind="job"}'
        values: 0+60x40
      - series: 'annals_job_lag_seconds{job="annals", instance="a", kind="sealing"}'
        values: 0x40
    alert_rule_test:
      - {alertname: AnnalsJobsLate, eval_time: 14m, exp_alerts: []}
      - alertname: AnnalsJobsLate
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Retention or an erasure has been due for 20m 0s."
              runbook: docs/operations/alerts.md#annalsjobslate
      - {alertname: AnnalsSealingLate, eval_time: 40m, exp_alerts: []}

  - name: sealing falls behind
    interval: 1m
    input_series:
      - series: 'annals_job_lag_seconds{job="annals", instance="a", kind="sealing"}'
        values: 0+60x50
      - series: 'annals_job_lag_seconds{job="annals", instance="a", kind="job"}'
        values: 0x50
    alert_rule_test:
      - {alertname: AnnalsSealingLate, eval_time: 44m, exp_alerts: []}
      - alertname: AnnalsSealingLate
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "A document has been due for sealing for 50m 0s."
              runbook: docs/operations/alerts.md#annalssealinglate
      - {alertname: AnnalsJobsLate, eval_time: 50m, exp_alerts: []}

  - name: a job fails for a while, then for good
    interval: 1m
    input_series:
      - series: 'annals_jobs_failing{job="annals", instance="a"}'
        values: 1x9 0 1x20
      - series: 'annals_jobs_failing{job="annals", instance="b"}'
        values: 1x9 0 1x20
    alert_rule_test:
      - {alertname: AnnalsJobsFailing, eval_time: 20m, exp_alerts: []}
      - alertname: AnnalsJobsFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Background jobs that keep failing: 1."
              runbook: docs/operations/alerts.md#annalsjobsfailing

  - name: a large tenant loses most of its history
    interval: 1m
    input_series:
      - series: 'annals_entries{job="annals", instance="a", tenant="emptied"}'
        values: 50000x9 2000x80
      - series: 'annals_entries{job="annals", instance="a", tenant="pruned"}'
        values: 50000x9 40000x80
      - series: 'annals_entries{job="annals", instance="a", tenant="small"}'
        values: 500x9 0x80
      - series: 'annals_entries{job="annals", instance="b", tenant="pruned"}'
        values: 50000x9 stale
    alert_rule_test:
      - {alertname: AnnalsHistoryShrank, eval_time: 9m, exp_alerts: []}
      - alertname: AnnalsHistoryShrank
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: emptied}
            exp_annotations:
              summary: "Tenant emptied has under half the entries that it had within the hour."
              runbook: docs/operations/alerts.md#annalshistoryshrank
      - {alertname: AnnalsHistoryShrank, eval_time: 75m, exp_alerts: []}

  - name: one clock falls an hour behind, and another is a little ahead
    interval: 1m
    input_series:
      - series: 'annals_clock_offset_seconds{job="annals", instance="a"}'
        values: 0 -3600x4 0
      - series: 'annals_clock_offset_seconds{job="annals", instance="b"}'
        values: 2x6
    alert_rule_test:
      - {alertname: AnnalsClockWrong, eval_time: 2m, exp_alerts: []}
      - alertname: AnnalsClockWrong
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: annals, instance: a}
            exp_annotations:
              summary: "The clocks of a and its database are 1h 0m 0s apart."
              runbook: docs/operations/alerts.md#annalsclockwrong
      - {alertname: AnnalsClockWrong, eval_time: 6m, exp_alerts: []}
