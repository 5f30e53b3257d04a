# For `promtool test rules`. Each alert has a case in which it fires, and a near one in which it does not.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="secondkey"}'
        values: 0x60
    alert_rule_test:
      - alertname: SecondkeyDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: critical }
            exp_annotations:
              summary: A Secondkey process does not answer. Nothing that needs it moves.
  - interval: 1m
    input_series:
      - series: 'up{job="secondkey"}'
        values: 1x29 0 1x30
    alert_rule_test:
      - alertname: SecondkeyDown
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_kafka_gap_records_total{job="secondkey",topic="decisions"}'
        values: 7x60
    alert_rule_test:
      - alertname: SecondkeyRecordsLost
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, topic: decisions, severity: critical }
            exp_annotations:
              summary: Kafka's retention passed before a service read these records. Run audit verify.
  - interval: 1m
    input_series:
      - series: 'secondkey_kafka_gap_records_total{job="secondkey",topic="decisions"}'
        values: 0x60
    alert_rule_test:
      - alertname: SecondkeyRecordsLost
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_unknown_actions{job="secondkey"}'
        values: 1x60
    alert_rule_test:
      - alertname: SecondkeyUnknownOutcome
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: critical }
            exp_annotations:
              summary: Nobody knows whether a call took effect. Check the tool's records and resolve the action.
  - interval: 1m
    input_series:
      - series: 'secondkey_unknown_actions{job="secondkey"}'
        values: 1x10 0x50
    alert_rule_test:
      - alertname: SecondkeyUnknownOutcome
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_overdue_emergencies{job="secondkey"}'
        values: 1x60
    alert_rule_test:
      - alertname: SecondkeyEmergencyOverdue
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: critical }
            exp_annotations:
              summary: An emergency approval has not been reviewed in time. Run secondkey emergencies list.
  - interval: 1m
    input_series:
      - series: 'secondkey_overdue_emergencies{job="secondkey"}'
        values: 1x10 0x50
    alert_rule_test:
      - alertname: SecondkeyEmergencyOverdue
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_reviewers_reload_failed{job="secondkey"}'
        values: 1x60
    alert_rule_test:
      - alertname: SecondkeyReviewersRefused
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: The file of pinned reviewers is refused, so an older one is in force. The log names the line.
  - interval: 1m
    input_series:
      - series: 'secondkey_reviewers_reload_failed{job="secondkey"}'
        values: 1x10 0x50
    alert_rule_test:
      - alertname: SecondkeyReviewersRefused
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_anchor_age_seconds{job="secondkey"}'
        values: 90000+60x60
      - series: 'secondkey_anchor_interval_seconds{job="secondkey"}'
        values: 86400x60
    alert_rule_test:
      - alertname: SecondkeyAnchorOverdue
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: critical }
            exp_annotations:
              summary: The audit log has not been anchored on time. Read the audit service's log.
  - interval: 1m
    input_series:
      - series: 'secondkey_anchor_age_seconds{job="secondkey"}'
        values: 80000+60x60
      - series: 'secondkey_anchor_interval_seconds{job="secondkey"}'
        values: 86400x60
    alert_rule_test:
      - alertname: SecondkeyAnchorOverdue
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_witness_forks{job="secondkey"}'
        values: 1x60
    alert_rule_test:
      - alertname: SecondkeyWitnessFork
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: critical }
            exp_annotations:
              summary: A witness holds another history than the audit log. Run audit verify --witnesses.
  - interval: 1m
    input_series:
      - series: 'secondkey_witness_forks{job="secondkey"}'
        values: 0x60
    alert_rule_test:
      - alertname: SecondkeyWitnessFork
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_witness_quorum_age_seconds{job="secondkey"}'
        values: 0+60x60
      - series: 'secondkey_witness_interval_seconds{job="secondkey"}'
        values: 60x60
    alert_rule_test:
      - alertname: SecondkeyWitnessQuorumOverdue
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: critical }
            exp_annotations:
              summary: No quorum of witnesses has cosigned the audit log on time. Read the audit service's log.
  - interval: 1m
    input_series:
      - series: 'secondkey_witness_quorum_age_seconds{job="secondkey"}'
        values: 70x60
      - series: 'secondkey_witness_interval_seconds{job="secondkey"}'
        values: 60x60
    alert_rule_test:
      - alertname: SecondkeyWitnessQuorumOverdue
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_witness_up{job="secondkey",witness="bank"}'
        values: 0x60
    alert_rule_test:
      - alertname: SecondkeyWitnessDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, witness: bank, severity: warning }
            exp_annotations:
              summary: A witness does not cosign the audit log. The audit service's log says why.
  - interval: 1m
    input_series:
      - series: 'secondkey_witness_up{job="secondkey",witness="bank"}'
        values: 0x5 1x55
    alert_rule_test:
      - alertname: SecondkeyWitnessDown
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_consumer_lag_records{job="secondkey",service="audit",topic="decisions"}'
        values: 20000x60
    alert_rule_test:
      - alertname: SecondkeyConsumerBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, service: audit, topic: decisions, severity: warning }
            exp_annotations:
              summary: A service is far behind its topic. Add copies, or find the flood.
  - interval: 1m
    input_series:
      - series: 'secondkey_consumer_lag_records{job="secondkey",service="audit",topic="decisions"}'
        values: 500x60
    alert_rule_test:
      - alertname: SecondkeyConsumerBehind
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_consumer_lag_records{job="secondkey",service="audit",topic="decisions"}'
        values: 3x60
    alert_rule_test:
      - alertname: SecondkeyConsumerStuck
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, service: audit, topic: decisions, severity: critical }
            exp_annotations:
              summary: A service's lag has not once fallen for ten minutes. Read its log.
  - interval: 1m
    input_series:
      - series: 'secondkey_consumer_lag_records{job="secondkey",service="audit",topic="decisions"}'
        values: 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9
    alert_rule_test:
      - alertname: SecondkeyConsumerStuck
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_outbox_depth_records{job="secondkey",service="approval"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeyOutboxStuck
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, service: approval, severity: critical }
            exp_annotations:
              summary: Committed records are not going out. Check Kafka, or the log of a single process.
  - interval: 1m
    input_series:
      - series: 'secondkey_outbox_depth_records{job="secondkey",service="approval"}'
        values: 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9 3 9
    alert_rule_test:
      - alertname: SecondkeyOutboxStuck
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_kafka_publishing_stuck{job="secondkey",topic="secondkey.decisions"}'
        values: 0x10 1x10
    alert_rule_test:
      - alertname: SecondkeyPublishingStuck
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: secondkey, topic: secondkey.decisions, severity: critical }
            exp_annotations:
              summary: Records are not reaching a topic. The service's /readyz and log say why.
  - interval: 1m
    input_series:
      - series: 'secondkey_kafka_publishing_stuck{job="secondkey",topic="secondkey.decisions"}'
        values: 0x20
    alert_rule_test:
      - alertname: SecondkeyPublishingStuck
        eval_time: 15m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_records_given_up_total{job="secondkey",service="policy",topic="decisions"}'
        values: 0x10 1x10
    alert_rule_test:
      - alertname: SecondkeyRecordGivenUp
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: secondkey, service: policy, topic: decisions, severity: critical }
            exp_annotations:
              summary: A service gave up a record that it could not handle. Its log names the subject and the cause.
  - interval: 1m
    input_series:
      - series: 'secondkey_records_given_up_total{job="secondkey",service="policy",topic="decisions"}'
        values: 0x20
    alert_rule_test:
      - alertname: SecondkeyRecordGivenUp
        eval_time: 15m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_policy_reload_failed{job="secondkey",service="policy"}'
        values: 1x60
    alert_rule_test:
      - alertname: SecondkeyPolicyRefused
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, service: policy, severity: warning }
            exp_annotations:
              summary: The policy file was refused, and the last good one is in force. The service's log names the line.
  - interval: 1m
    input_series:
      - series: 'secondkey_policy_reload_failed{job="secondkey",service="policy"}'
        values: 0x60
    alert_rule_test:
      - alertname: SecondkeyPolicyRefused
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_policy_observed{job="secondkey",scope="tool"}'
        values: 2x60
    alert_rule_test:
      - alertname: SecondkeyNotEnforced
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, scope: tool, severity: warning }
            exp_annotations:
              summary: A policy observes and does not enforce. `secondkey policy history` says what, and since when.
  - interval: 1m
    input_series:
      - series: 'secondkey_policy_observed{job="secondkey",scope="tool"}'
        values: 0x60
    alert_rule_test:
      - alertname: SecondkeyNotEnforced
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_policy_counts_lost_total{job="secondkey"}'
        values: 0x10 1x50
    alert_rule_test:
      - alertname: SecondkeyCountsLost
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: A reloaded policy has lost the count of a rule. The policy service's log says which, and how to keep it.
  - interval: 1m
    input_series:
      - series: 'secondkey_policy_counts_lost_total{job="secondkey"}'
        values: 1x60
    alert_rule_test:
      - alertname: SecondkeyCountsLost
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_policy_errors_total{job="secondkey",code="condition_error"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeyPolicyErrors
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, code: condition_error, severity: warning }
            exp_annotations:
              summary: Calls are blocked or waiting because a condition fails or facts cannot be read.
  - interval: 1m
    input_series:
      - series: 'secondkey_policy_errors_total{job="secondkey",code="condition_error"}'
        values: 4x60
    alert_rule_test:
      - alertname: SecondkeyPolicyErrors
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_blocks_total{job="secondkey",code="policy_rule"}'
        values: 0+5x60
    alert_rule_test:
      - alertname: SecondkeyManyBlocks
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: Many calls are being blocked. An agent may be broken or misled.
  - interval: 1m
    input_series:
      - series: 'secondkey_blocks_total{job="secondkey",code="policy_rule"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeyManyBlocks
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_duplicate_claims_total{job="secondkey"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeySecondClaim
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: Something tried to run an action that was already claimed, and was refused.
  - interval: 1m
    input_series:
      - series: 'secondkey_duplicate_claims_total{job="secondkey"}'
        values: 4x60
    alert_rule_test:
      - alertname: SecondkeySecondClaim
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_duplicate_executions_total{job="secondkey"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeyRepeatedApprovals
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: Approvals keep being delivered again. None ran twice; look for a crash loop or a replay.
  - interval: 1m
    input_series:
      - series: 'secondkey_duplicate_executions_total{job="secondkey"}'
        values: 0x27 50x33
    alert_rule_test:
      - alertname: SecondkeyRepeatedApprovals
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_limited_proposals_total{job="secondkey",code="rate_limited"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeyAgentLimited
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, code: rate_limited, severity: warning }
            exp_annotations:
              summary: An agent keeps running into its limits.
  - interval: 1m
    input_series:
      - series: 'secondkey_limited_proposals_total{job="secondkey",code="rate_limited"}'
        values: 0x27 50x33
    alert_rule_test:
      - alertname: SecondkeyAgentLimited
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_capacity_refusals_total{job="secondkey",limit="streams"}'
        values: 0+5x60
    alert_rule_test:
      - alertname: SecondkeyCallerFloods
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, limit: streams, severity: warning }
            exp_annotations:
              summary: A caller keeps using up its share of the approval service. The log names it.
  - interval: 1m
    input_series:
      - series: 'secondkey_capacity_refusals_total{job="secondkey",limit="streams"}'
        values: 0x27 50x33
    alert_rule_test:
      - alertname: SecondkeyCallerFloods
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_review_duration_seconds_bucket{job="secondkey",outcome="approved",le="14400"}'
        values: 0x60
      - series: 'secondkey_review_duration_seconds_bucket{job="secondkey",outcome="approved",le="43200"}'
        values: 0+1x60
      - series: 'secondkey_review_duration_seconds_bucket{job="secondkey",outcome="approved",le="+Inf"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeySlowReviews
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: One review in ten takes over four hours.
  - interval: 1m
    input_series:
      - series: 'secondkey_review_duration_seconds_bucket{job="secondkey",outcome="approved",le="14400"}'
        values: 0+1x60
      - series: 'secondkey_review_duration_seconds_bucket{job="secondkey",outcome="approved",le="43200"}'
        values: 0+1x60
      - series: 'secondkey_review_duration_seconds_bucket{job="secondkey",outcome="approved",le="+Inf"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeySlowReviews
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_review_duration_seconds_count{job="secondkey",outcome="expired"}'
        values: 0+1x60
      - series: 'secondkey_review_duration_seconds_count{job="secondkey",outcome="approved"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeyReviewsExpire
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: Over a fifth of reviews expire unanswered.
  - interval: 1m
    input_series:
      - series: 'secondkey_review_duration_seconds_count{job="secondkey",outcome="expired"}'
        values: 0+1x60
      - series: 'secondkey_review_duration_seconds_count{job="secondkey",outcome="approved"}'
        values: 0+9x60
    alert_rule_test:
      - alertname: SecondkeyReviewsExpire
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_review_duration_seconds_count{job="secondkey",outcome="rejected"}'
        values: 0+2x60
      - series: 'secondkey_review_duration_seconds_count{job="secondkey",outcome="approved"}'
        values: 0+1x60
    alert_rule_test:
      - alertname: SecondkeyReviewsRejected
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: Reviewers reject over half of what they see.
  - interval: 1m
    input_series:
      - series: 'secondkey_review_duration_seconds_count{job="secondkey",outcome="rejected"}'
        values: 0 3x59
    alert_rule_test:
      - alertname: SecondkeyReviewsRejected
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_restored{job="secondkey"}'
        values: 1x60
    alert_rule_test:
      - alertname: SecondkeyRestored
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: critical }
            exp_annotations:
              summary: A database was restored, and nothing runs until secondkey recover has.
  - interval: 1m
    input_series:
      - series: 'secondkey_restored{job="secondkey"}'
        values: 1x10 stale
    alert_rule_test:
      - alertname: SecondkeyRestored
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_clock_skew_seconds{job="secondkey",service="executor",peer="approval"}'
        values: -20x60
    alert_rule_test:
      - alertname: SecondkeyClockSkew
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, service: executor, peer: approval, severity: critical }
            exp_annotations:
              summary: Two services' clocks are over 5 s apart, which makes approved calls wait. Check both hosts' time.
  - interval: 1m
    input_series:
      - series: 'secondkey_clock_skew_seconds{job="secondkey",service="executor",peer="approval"}'
        values: 2x60
    alert_rule_test:
      - alertname: SecondkeyClockSkew
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_deferred_runs_total{job="secondkey",code="policy_differs"}'
        values: 0+12x60
    alert_rule_test:
      - alertname: SecondkeyPolicyDiffers
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, severity: warning }
            exp_annotations:
              summary: Approved calls wait because the executor and the policy service have different policy files.
  - interval: 1m
    input_series:
      - series: 'secondkey_deferred_runs_total{job="secondkey",code="policy_differs"}'
        values: 0x28 3x32
    alert_rule_test:
      - alertname: SecondkeyPolicyDiffers
        eval_time: 30m
        exp_alerts: []

  - interval: 1m
    input_series:
      - series: 'secondkey_notices_total{job="secondkey",route="support",outcome="gave_up"}'
        values: _x20 1x40
    alert_rule_test:
      - alertname: SecondkeyNoticesGivenUp
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: secondkey, route: support, severity: warning }
            exp_annotations:
              summary: Notices were given up, so people may not know that a review waits. Read the notifier's log.
  - interval: 1m
    input_series:
      - series: 'secondkey_notices_total{job="secondkey",route="support",outcome="sent"}'
        values: 0+5x60
    alert_rule_test:
      - alertname: SecondkeyNoticesGivenUp
        eval_time: 30m
        exp_alerts: []
