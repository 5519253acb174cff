# Every server reports the queue, and only the one that leads the devices. Hence the max().
groups:
  - name: ridge
    rules:
      - alert: RidgeHasNoLeader
        expr: max(ridge_leading) == 0 or absent(ridge_leading)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Ridge server is placing jobs. See the servers' logs and the database.
      - alert: RidgeCannotUseKubernetes
        expr: min(ridge_kubernetes_reachable) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The Kubernetes API does not serve Ridge, so no pod starts. The leading server's log says why.
      - alert: RidgeQueueStandsStill
        expr: max(ridge_jobs{state="queued"}) > 0 and max(ridge_jobs{state="running"}) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Jobs wait, and none has run for an hour. `ridge jobs` gives each one's reason.
      - alert: RidgeDevicesOutOfService
        expr: max by (state) (ridge_devices{state=~"quarantined|broken|offline|occupied|mixed|unschedulable"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} devices are {{ $labels.state }}. `ridge doctor` says what to do."
      - alert: RidgeLosesAttempts
        expr: sum(increase(ridge_attempts_total{ending=~"lost|faulted"}[30m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Many attempts have ended through no fault of their jobs. See `ridge alerts` and the nodes.
      - alert: RidgeHasAlerts
        expr: max by (kind) (ridge_alerts_by_kind) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "Ridge has {{ $value }} open alerts of the kind {{ $labels.kind }}. `ridge alerts` lists them."
      - alert: RidgeCardIsHot
        expr: max by (device) (ridge_device_temperature_celsius) > 88
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} is at {{ $value }} °C."
      - alert: RidgeCapacityRunsOut
        expr: min(ridge_plan_days_until_target_missed) < 90
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "By the scheduled plan, the fleet misses its target in {{ $value }} days."
