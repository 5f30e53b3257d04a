# Prometheus alert rules. Scrape all processes of one deployment as one job, whose name starts with "secondkey".
groups:
  - name: secondkey
    rules:
      - alert: SecondkeyDown
        expr: up{job=~"secondkey.*"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A Secondkey process does not answer. Nothing that needs it moves.

      # A gap is found at start, so the counter may never be seen at zero.
      - alert: SecondkeyRecordsLost
        expr: |
          sum by (job, topic) (increase(secondkey_kafka_gap_records_total[1h]))
          > 0 or sum by (job, topic) (secondkey_kafka_gap_records_total unless secondkey_kafka_gap_records_total offset 1h) > 0
        labels: { severity: critical }
        annotations:
          summary: Kafka's retention passed before a service read these records. Run audit verify.

      - alert: SecondkeyUnknownOutcome
        expr: max by (job) (secondkey_unknown_actions) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Nobody knows whether a call took effect. Check the tool's records and resolve the action.

      - alert: SecondkeyEmergencyOverdue
        expr: max by (job) (secondkey_overdue_emergencies) > 0
        labels: { severity: critical }
        annotations:
          summary: An emergency approval has not been reviewed in time. Run secondkey emergencies list.

      - alert: SecondkeyReviewersRefused
        expr: max by (job) (secondkey_reviewers_reload_failed) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The file of pinned reviewers is refused, so an older one is in force. The log names the line.

      - alert: SecondkeyAnchorOverdue
        expr: min by (job) (secondkey_anchor_age_seconds - secondkey_anchor_interval_seconds) > 900
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The audit log has not been anchored on time. Read the audit service's log.

      - alert: SecondkeyWitnessFork
        expr: max by (job) (secondkey_witness_forks) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A witness holds another history than the audit log. Run audit verify --witnesses.

      - alert: SecondkeyWitnessQuorumOverdue
        expr: min by (job) (secondkey_witness_quorum_age_seconds - secondkey_witness_interval_seconds) > 300
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: No quorum of witnesses has cosigned the audit log on time. Read the audit service's log.

      - alert: SecondkeyWitnessDown
        expr: max by (job, witness) (secondkey_witness_up) == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A witness does not cosign the audit log. The audit service's log says why.

      - alert: SecondkeyConsumerBehind
        expr: max by (job, service, topic) (secondkey_consumer_lag_records) > 10000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A service is far behind its topic. Add copies, or find the flood.

      - alert: SecondkeyConsumerStuck
        expr: |
          max by (job, service, topic) (min_over_time(secondkey_consumer_lag_records[5m]) > 0
          and resets(secondkey_consumer_lag_records[5m]) == 0)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A service's lag has not once fallen for ten minutes. Read its log.

      - alert: SecondkeyOutboxStuck
        expr: |
          max by (job, service) (min_over_time(secondkey_outbox_depth_records[5m]) > 0
          and resets(secondkey_outbox_depth_records[5m]) == 0)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Committed records are not going out. Check Kafka, or the log of a single process.

      - alert: SecondkeyPublishingStuck
        expr: max by (job, topic) (secondkey_kafka_publishing_stuck) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Records are not reaching a topic. The service's /readyz and log say why.

      - alert: SecondkeyRecordGivenUp
        expr: sum by (job, service, topic) (increase(secondkey_records_given_up_total[1h])) > 0
        labels: { severity: critical }
        annotations:
          summary: A service gave up a record that it could not handle. Its log names the subject and the cause.

      - alert: SecondkeyPolicyRefused
        expr: max by (job, service) (secondkey_policy_reload_failed) == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: The policy file was refused, and the last good one is in force. The service's log names the line.

      - alert: SecondkeyNotEnforced
        expr: max by (job, scope) (secondkey_policy_observed) > 0
        labels: { severity: warning }
        annotations:
          summary: A policy observes and does not enforce. `secondkey policy history` says what, and since when.

      - alert: SecondkeyCountsLost
        expr: sum by (job) (increase(secondkey_policy_counts_lost_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: A reloaded policy has lost the count of a rule. The policy service's log says which, and how to keep it.

      - alert: SecondkeyPolicyErrors
        expr: sum by (job, code) (increase(secondkey_policy_errors_total[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Calls are blocked or waiting because a condition fails or facts cannot be read.

      - alert: SecondkeyManyBlocks
        expr: sum by (job) (increase(secondkey_blocks_total[10m])) > 20
        labels: { severity: warning }
        annotations:
          summary: Many calls are being blocked. An agent may be broken or misled.

      - alert: SecondkeySecondClaim
        expr: sum by (job) (increase(secondkey_duplicate_claims_total[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Something tried to run an action that was already claimed, and was refused.

      - alert: SecondkeyRepeatedApprovals
        expr: sum by (job) (increase(secondkey_duplicate_executions_total[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Approvals keep being delivered again. None ran twice; look for a crash loop or a replay.

      - alert: SecondkeyAgentLimited
        expr: sum by (job, code) (increase(secondkey_limited_proposals_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: An agent keeps running into its limits.

      - alert: SecondkeyCallerFloods
        expr: sum by (job, limit) (increase(secondkey_capacity_refusals_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A caller keeps using up its share of the approval service. The log names it.

      - alert: SecondkeySlowReviews
        expr: |
          histogram_quantile(0.9, sum by (job, le) (rate(secondkey_review_duration_seconds_bucket{outcome=~"approved|rejected"}[6h])))
          > 4 * 3600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One review in ten takes over four hours.

      - alert: SecondkeyReviewsExpire
        expr: |
          sum by (job) (increase(secondkey_review_duration_seconds_count{outcome="expired"}[6h]))
          / sum by (job) (increase(secondkey_review_duration_seconds_count[6h])) > 0.2
          and sum by (job) (increase(secondkey_review_duration_seconds_count[6h])) >= 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over a fifth of reviews expire unanswered.

      - alert: SecondkeyReviewsRejected
        expr: |
          sum by (job) (increase(secondkey_review_duration_seconds_count{outcome="rejected"}[6h]))
          / sum by (job) (increase(secondkey_review_duration_seconds_count[6h])) > 0.5
          and sum by (job) (increase(secondkey_review_duration_seconds_count[6h])) >= 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Reviewers reject over half of what they see.

      - alert: SecondkeyRestored
        expr: max by (job) (secondkey_restored) > 0
        labels: { severity: critical }
        annotations:
          summary: A database was restored, and nothing runs until secondkey recover has.

      - alert: SecondkeyClockSkew
        expr: max by (job, service, peer) (max_over_time(abs(secondkey_clock_skew_seconds)[1m:10s])) > 5
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Two services' clocks are over 5 s apart, which makes approved calls wait. Check both hosts' time.

      - alert: SecondkeyPolicyDiffers
        expr: sum by (job) (increase(secondkey_deferred_runs_total{code="policy_differs"}[2m])) > 0
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: Approved calls wait because the executor and the policy service have different policy files.

      # A route's counter appears with its first notice that is given up.
      - alert: SecondkeyNoticesGivenUp
        expr: |
          sum by (job, route) (increase(secondkey_notices_total{outcome="gave_up"}[1h])) > 0
          or sum by (job, route) (secondkey_notices_total{outcome="gave_up"} unless secondkey_notices_total offset 1h) > 0
        labels: { severity: warning }
        annotations:
          summary: Notices were given up, so people may not know that a review waits. Read the notifier's log.
