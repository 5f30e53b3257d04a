# Who is told of what. Name this file in SECONDKEY_NOTIFIER, and keep only the channels that you use.
version: 1

remindBefore: 1h

slack:
  token: ${SLACK_BOT_TOKEN}
  votes: # leave out for messages without buttons
    signingSecret: ${SLACK_SIGNING_SECRET}
    workspace: T0123ABCD
    people:
      - { user: U0123ABCD, person: support-lead }

smtp:
  host: smtp.example.com
  port: 587
  login:
    user: secondkey
    password: ${SMTP_PASSWORD}
  from: secondkey@example.com

knock:
  apiKey: ${KNOCK_API_KEY}

routes:
  - id: support-channel
    roles: [support]
    slack: C0123ABCD

  - id: finance-mail
    roles: [finance]
    email: finance@example.com

  - id: on-call
    events: [unknown, security]
    knock:
      workflow: secondkey-alert
      recipients: [on-call]

  - id: agent-platform
    events: [approved, ended, unknown]
    webhook:
      url: https://agents.example.com/secondkey
      secret: ${WEBHOOK_SECRET}

  - id: dana
    owner: dana # the owner's seat on the calls of Dana's agents
    email: dana@example.com
