apiVersion: v2
name: secondkey
description: A human-approval gate for AI agents, on your own Postgres, Kafka and bucket
type: application
version: 0.1.0
appVersion: 0.1.0
