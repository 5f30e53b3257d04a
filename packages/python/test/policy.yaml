version: 1

tools:
  get_order: { risk: read, run: agent, args: { type: object } }
  delegate: { risk: read, run: agent, args: { type: object } }
  crash: { risk: read, run: agent, args: { type: object } }

  issue_refund:
    risk: write
    run: agent
    args:
      type: object
      properties:
        order: { type: string }
        amount: { type: number, exclusiveMinimum: 0 }
      required: [order, amount]
      additionalProperties: false
    editorMayApprove: args.amount <= original.amount
    rules:
      - { id: limit, when: args.amount > 500, verdict: block, reason: over the hard limit }
      - { id: small, when: args.amount <= 20, verdict: allow, reason: small enough }
      - { id: urgent, when: args.order == "urgent", verdict: ask, reason: urgent, expiresIn: 1s }

  checked_refund:
    risk: write
    run: agent
    args: { type: object }
    facts:
      order: { url: "${SHOP_URL}/orders/{order}", pick: [paid] }

  photograph: { risk: write, run: agent, args: { type: object } }
  schedule: { risk: read, run: agent, args: { type: object } }

  fetch_picture:
    risk: write
    args: { type: object }
    run:
      http: { method: POST, url: "${SHOP_URL}/picture" }

  run_tests:
    risk: write
    run: agent
    rules:
      - { id: code, verdict: ask, reason: runs code, remember: { for: 1h, by: context.runId } }

  unchecked_refund: # Nothing serves its facts.
    risk: read
    run: agent
    args: { type: object }
    facts:
      order:
        url: ${CLOSED_URL}/order
    rules:
      - { id: exists, when: facts.order == null, verdict: block, reason: order not found }

defaults:
  reviewers: [support]
  expiresIn: 1h
