# promtool test rules deploy/prometheus/rules_test.yml
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a restart is no outage
    interval: 1m
    input_series:
      - {series: 'up{job="vitals", instance="a"}', values: 1 0 1 1 0 0 0}
      - {series: 'vitals_database_up{instance="b"}', values: 1 0 1 1 0 0 0}
    alert_rule_test:
      - {eval_time: 1m, alertname: VitalsDown}
      - {eval_time: 1m, alertname: VitalsDatabaseAway}
      - eval_time: 6m
        alertname: VitalsDown
        exp_alerts:
          - exp_labels: {severity: critical, job: vitals, instance: a}
            exp_annotations: {summary: "a doesn't answer, or refuses Prometheus's token."}
      - eval_time: 6m
        alertname: VitalsDatabaseAway
        exp_alerts:
          - exp_labels: {severity: critical, instance: b}
            exp_annotations: {summary: "b can't read its database, and takes no sessions."}

  - name: two servers give one alert for a queue
    interval: 1m
    input_series:
      - {series: 'vitals_queue_oldest_due_seconds{queue="score", instance="a"}', values: 0+60x20}
      - {series: 'vitals_queue_oldest_due_seconds{queue="score", instance="b"}', values: 0+60x20}
      - {series: 'vitals_queue_oldest_due_seconds{queue="judge_auto", instance="a"}', values: 0+60x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: VitalsQueueBehind}
      - eval_time: 12m
        alertname: VitalsQueueBehind
        exp_alerts:
          - exp_labels: {severity: warning, queue: score}
            exp_annotations: {summary: "A job in the queue score has waited for 12m 0s. Check the workers, or add some."}

  - name: only a new failure alerts, and for an hour
    interval: 10m
    input_series:
      - {series: 'vitals_queue_jobs{queue="score", state="failed"}', values: 3 3 4+0x10}
    alert_rule_test:
      - {eval_time: 10m, alertname: VitalsJobsFailed}
      - eval_time: 20m
        alertname: VitalsJobsFailed
        exp_alerts:
          - exp_labels: {severity: warning, queue: score}
            exp_annotations: {summary: "Jobs in the queue score have used up their attempts. The Pipeline page has the causes."}
      - {eval_time: 90m, alertname: VitalsJobsFailed}

  - name: having no judge is no fault
    interval: 1m
    input_series:
      - {series: 'vitals_judge_stopped{reason="no_endpoint"}', values: 1+0x20 0+0x20}
      - {series: 'vitals_judge_stopped{reason="failing"}', values: 0+0x20 1+0x20}
    alert_rule_test:
      - {eval_time: 30m, alertname: VitalsJudgeStopped}
      - {eval_time: 20m, alertname: VitalsJudgeStopped}
      - eval_time: 40m
        alertname: VitalsJudgeStopped
        exp_alerts:
          - exp_labels: {severity: warning, reason: failing}
            exp_annotations: {summary: "The judge isn't running: failing. The Pipeline page says what to do."}

  - name: a budget of zero is not low
    interval: 1m
    input_series:
      - {series: 'vitals_judge_budget_used{resource="calls"}', values: 100 190}
      - {series: 'vitals_judge_budget_limit{resource="calls"}', values: 200 200}
      - {series: 'vitals_judge_budget_used{resource="tokens"}', values: 5 5}
      - {series: 'vitals_judge_budget_limit{resource="tokens"}', values: 0 0}
    alert_rule_test:
      - {eval_time: 0m, alertname: VitalsJudgeBudgetLow}
      - eval_time: 1m
        alertname: VitalsJudgeBudgetLow
        exp_alerts:
          - exp_labels: {severity: info, resource: calls}
            exp_annotations: {summary: "The judge has used 95% of today's calls."}

  - name: a retry is given time
    interval: 1m
    input_series:
      - {series: 'vitals_recent_alerts{delivery="delivered"}', values: 2+0x20}
      - {series: 'vitals_recent_alerts{delivery="pending"}', values: 1+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: VitalsAlertsUndelivered}
      - eval_time: 16m
        alertname: VitalsAlertsUndelivered
        exp_alerts:
          - exp_labels: {severity: warning, delivery: pending}
            exp_annotations: {summary: "Alerts from vitals aren't reaching its webhook. \"vitals alerts\" has the cause."}
