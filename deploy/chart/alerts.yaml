groups:
  - name: tercio
    rules:
      - alert: TercioReplayLost
        expr: increase(tercio_lost_replays_total[15m]) > 0
        labels: {severity: critical}
        annotations: {summary: A relay could not store a replay.}
      - alert: TercioDiskFailing
        expr: tercio_failing_journals > 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: A relay cannot write its journals.}
      - alert: TercioUploadsStuck
        expr: tercio_waiting_uploads > 0
        for: 15m
        labels: {severity: critical}
        annotations: {summary: "Replays do not reach the bucket, and would be lost with their pod."}
      - alert: TercioWebhooksStuck
        expr: tercio_waiting_webhooks > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: The ladder does not take its webhooks.}
      - alert: TercioTurnsLate
        expr: histogram_quantile(0.99, rate(tercio_seal_lateness_seconds_bucket[5m])) > 0.02
        for: 10m
        labels: {severity: warning}
        annotations: {summary: A relay seals turns late. Give it more CPU or fewer rooms.}
      - alert: TercioRefusingMatches
        expr: rate(tercio_refusals_total{reason=~"overloaded|memory_bytes|disk|disk_bytes"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: A relay is full before its rooms are.}
