# The stack in containers, with the example policy and shop. See docs/running.md.
name: secondkey

x-secondkey: &secondkey
  build: .
  init: true

x-service: &service
  <<: *secondkey
  restart: unless-stopped
  # Longer than a service gives its calls in progress.
  stop_grace_period: 25s
  depends_on:
    setup: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:8700/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 5s
    start_period: 60s

x-after-init: &after-init
  restart: unless-stopped
  depends_on:
    init: { condition: service_completed_successfully }

# A folder, so that the lock file and a save by rename are seen. SECONDKEY_POLICY without SECONDKEY_POLICY_DIR
# mounts that file alone, because the folder around it may hold secrets.
x-policy: &policy
  type: bind
  source: ${SECONDKEY_POLICY_DIR:-${SECONDKEY_POLICY:-./examples}}
  target: /etc/secondkey/policy
  read_only: true

services:
  # Makes keys and passwords once, and puts in each container's volume only its own.
  init:
    <<: *secondkey
    entrypoint: [node, /app/dist/compose/init.js]
    network_mode: none
    environment:
      SECONDKEY_POLICY: ${SECONDKEY_POLICY:-}
      SECONDKEY_POLICY_DIR: ${SECONDKEY_POLICY_DIR:-}
    volumes:
      - *policy
      - deployment:/volumes/deployment
      - setup:/volumes/setup
      - approval:/volumes/approval
      - policy:/volumes/policy
      - executor:/volumes/executor
      - audit:/volumes/audit
      - notifier:/volumes/notifier
      - postgres:/volumes/postgres
      - minio:/volumes/minio
      - shop:/volumes/shop

  kafka:
    image: apache/kafka:4.3.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes: ["kafka-data:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9092"]
      interval: 3s
      start_period: 120s

  postgres:
    <<: *after-init
    image: postgres:18.6
    environment:
      POSTGRES_PASSWORD_FILE: /run/secondkey/secret
    volumes: ["postgres:/run/secondkey:ro", "postgres-data:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 3s
      start_period: 60s

  minio:
    <<: *after-init
    image: ${SECONDKEY_MINIO_IMAGE:-pgsty/silo:RELEASE.2026-11-12T00-00-00Z}
    command: [server, /data]
    environment:
      MINIO_ROOT_USER: secondkey
      MINIO_ROOT_PASSWORD_FILE: /run/secondkey/secret
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    ports: ["127.0.0.1:8701:9000"]
    volumes: ["minio:/run/secondkey:ro", "minio-data:/data"]
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 3s
      start_period: 60s

  setup:
    <<: *secondkey
    command: [--dotenv, /run/secondkey/env, setup]
    environment:
      SECONDKEY_NOTIFIER: ${SECONDKEY_NOTIFIER:-}
    volumes: ["setup:/run/secondkey:ro"]
    depends_on:
      kafka: { condition: service_healthy }
      postgres: { condition: service_healthy }
      minio: { condition: service_healthy }

  approval:
    <<: *service
    command: [--dotenv, /run/secondkey/env, serve, approval]
    ports: ["127.0.0.1:8700:8700"]
    volumes: ["approval:/run/secondkey:ro"]

  policy:
    <<: *service
    command: [--dotenv, /run/secondkey/env, serve, policy]
    volumes: ["policy:/run/secondkey:ro", *policy]

  executor:
    <<: *service
    command: [--dotenv, /run/secondkey/env, serve, executor]
    volumes: ["executor:/run/secondkey:ro", *policy]

  audit:
    <<: *service
    command: [--dotenv, /run/secondkey/env, serve, audit]
    volumes: ["audit:/run/secondkey:ro"]

  # Optional. See docs/notifier.md.
  notifier:
    <<: *service
    profiles: [notifier]
    command: [--dotenv, /run/secondkey/env, serve, notifier]
    environment:
      SECONDKEY_NOTIFIER: /etc/secondkey/notifier.yaml
    env_file: [{ path: .secondkey/notifier.env, required: false }]
    ports: ["127.0.0.1:8702:8700"]
    volumes:
      - notifier:/run/secondkey:ro
      - type: bind
        source: ${SECONDKEY_NOTIFIER:-./examples/notifier.yaml}
        target: /etc/secondkey/notifier.yaml
        read_only: true

  shop:
    <<: [*secondkey, *after-init]
    entrypoint: [node, /app/dist/compose/shop.js]
    volumes: ["shop:/run/secondkey"]

volumes:
  deployment:
  setup:
  approval:
  policy:
  executor:
  audit:
  notifier:
  postgres:
  minio:
  shop:
  kafka-data:
  postgres-data:
  minio-data:
