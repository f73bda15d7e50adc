# These watch vitals itself. For the agents' health, vitals posts its own alerts,
# which know how sure the data are.
#
# Every server reports the whole store, so the rules take the max over servers.
groups:
  - name: vitals
    rules:
      - alert: VitalsDown
        expr: up{job="vitals"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} doesn't answer, or refuses Prometheus's token."

      - alert: VitalsDatabaseAway
        expr: vitals_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} can't read its database, and takes no sessions."

      - alert: VitalsQueueBehind
        # The judge's jobs can rightly wait, for consent or its rate limit. It has its own rule.
        expr: max by (queue) (vitals_queue_oldest_due_seconds{queue!~"judge|judge_auto"}) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A job in the queue {{ $labels.queue }} has waited for {{ $value | humanizeDuration }}. Check the workers, or add some."

      - alert: VitalsJobsFailed
        expr: max by (queue) (vitals_queue_jobs{state="failed"} - min_over_time(vitals_queue_jobs{state="failed"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Jobs in the queue {{ $labels.queue }} have used up their attempts. The Pipeline page has the causes."

      - alert: VitalsJudgeStopped
        # Having no judge is a choice, and the budget has its own rule.
        expr: max by (reason) (vitals_judge_stopped{reason!~"no_endpoint|no_budget"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The judge isn't running: {{ $labels.reason }}. The Pipeline page says what to do."

      - alert: VitalsJudgeBudgetLow
        expr: max by (resource) (vitals_judge_budget_used / (vitals_judge_budget_limit > 0)) > 0.9
        labels: {severity: info}
        annotations:
          summary: "The judge has used {{ $value | humanizePercentage }} of today's {{ $labels.resource }}."

      - alert: VitalsAlertsUndelivered
        expr: max by (delivery) (vitals_recent_alerts{delivery!="delivered"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Alerts from vitals aren't reaching its webhook. \"vitals alerts\" has the cause."
