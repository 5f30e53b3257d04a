# docs/kubernetes.md has the steps. No value is secret: each workload reads a Secret of its own, which you make.

# Build it from the Dockerfile, and push it to your own registry.
image: ""
imagePullSecrets: []

# SECONDKEY_DEPLOYMENT, from `secondkey init`. Never change it.
deployment: ""
# The address at which people open the console.
publicUrl: ""
# A bucket with object lock, as s3://bucket or s3://bucket/prefix.
anchors: ""
# With brokers, each service is a workload of its own. Without, there is one, named gate.
kafkaBrokers: []

# The policy's ConfigMap also has reviewers.yaml.
pinnedReviewers: false
# The policy's ConfigMap also has notifier.yaml.
notifier: false
# The policy's ConfigMap also has witnesses.txt. Any egress rules of audit or gate must allow the witnesses.
witnesses: false
# Lets the approval service ask the executor for its claim ahead, which makes allowed calls quicker.
# Turn it on only once every executor is of this release.
claimAhead: false

# Further variables for every workload, such as SECONDKEY_TWO_ADMINS: "true".
env: {}

# What each workload has, unless it has its own under `workloads`.
defaults:
  replicas: 1
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  serviceAccountName: default
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # NetworkPolicy egress rules. With none, it may reach anything.
  egress: []

# By name: gate, approval, policy, executor, audit, notifier and setup. For example, approval: { replicas: 3 }.
workloads: {}

networkPolicy:
  enabled: true
  # NetworkPolicy peers that may reach the API and the notifier, such as your ingress controller and your agents.
  clients:
    - podSelector: {}
  # Peers that may reach every workload, for its metrics.
  monitors: []
