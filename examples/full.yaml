# Every part of the policy format that refunds.yaml does not use.
version: 1

servers: # MCP servers. `secondkey mcp import` pins their tools in a lock file; a changed tool blocks.
  github:
    url: ${GITHUB_MCP_URL}
    headers:
      Authorization: Bearer ${GITHUB_TOKEN}

tools:
  github__*: # a server's tools are <server>__<tool>; a call takes the rules of every pattern that it matches
    risk: write
  github__get_*:
    rules:
      - { id: github-reads, verdict: allow, reason: read-only } # no `when`: always matches
  github__delete_*:
    rules:
      - { id: github-deletes, verdict: block, reason: agents never delete }

  Bash:
    risk: write
    run: agent
    rules:
      - id: plain-status
        when: args.command in ['git status', 'git diff']
        verdict: allow
        reason: read-only command

  draft_reply:
    risk: draft
    run: agent
    sample: 0.05 # the share of unreviewed calls that is put up for a look afterwards

  send_invoice:
    risk: write
    run: agent
    rules:
      - { id: routine, verdict: allow, reason: routine invoice }
      - id: new-recipient
        firstSeen: args.to # no executed call of this tool in this tenant had this value
        verdict: ask
        reason: first invoice to this address

  stripe_refund:
    risk: write
    args:
      type: object
      properties:
        charge: { type: string }
        amount: { type: number, exclusiveMinimum: 0 }
      required: [charge, amount]
      additionalProperties: false
    resource: args.charge
    requireOnBehalfOf: true
    irreversible: a refund cannot be taken back
    eraseAfter: 400d
    facts:
      charge:
        url: ${STRIPE_URL}/v1/charges/{charge}
        headers:
          Authorization: Bearer ${STRIPE_READ_KEY}
        pick: [amount, amount_refunded, disputed]
    mayChange: >- # any other change to these facts asks again
      facts.charge.amount == seen.charge.amount &&
      cents(args.amount) <= facts.charge.amount - facts.charge.amount_refunded
    run:
      http:
        method: POST
        url: ${STRIPE_URL}/v1/refunds
        headers:
          Authorization: Bearer ${STRIPE_KEY}
        encoding: form
        body: # each value is an expression
          charge: args.charge
          amount: cents(args.amount)
        failedWhen: response.body.status == 'failed'
        idempotent: 23h
    rules:
      - { id: disputed, when: facts.charge.disputed, verdict: block, reason: the charge is disputed }
      - { id: small, when: args.amount <= 20, verdict: allow, reason: under the auto-approve limit }
      - id: daily-unreviewed
        when: args.amount <= 20
        over: { sum: args.amount, by: agent.id, max: 100, window: 24h } # counts this call, and all that ran or still may
        verdict: ask
        reason: this agent has used its daily allowance
      - id: large
        when: args.amount > 1000
        verdict: ask
        reason: large refund
        reviewers: [support, [finance, cfo]] # a list as a seat: any one of these roles
        stepUp: passkey
        expiresIn: 8h
        escalate: { after: 2h, to: [manager] } # from then on these roles can fill any seat

  grant_access:
    risk: write
    run:
      http: { method: POST, url: "${IAM_URL}/grants", idempotent: 23h }
    runWithin: 10m
    undo: # a rollback is a new action, judged like any other
      tool: revoke_access
      args: { grantId: result.id }

  revoke_access:
    risk: write
    run:
      http: { method: DELETE, url: "${IAM_URL}/grants/{grantId}", idempotent: 23h }

rules: # for every tool
  - id: unsure
    when: has(context.confidence) && context.confidence < 0.5
    verdict: ask
    reason: the model is unsure

defaults:
  reviewers: [support]
  expiresIn: 24h
