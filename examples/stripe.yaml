# Refunds through Stripe's API. STRIPE_URL is https://api.stripe.com, and amounts are in US dollars.
version: 1

tools:
  stripe_refund:
    description: Refund part or all of a Stripe charge
    risk: write
    args:
      type: object
      properties:
        charge: { type: string, pattern: "^(ch|py)_[A-Za-z0-9_]+$" }
        amount: { type: number, exclusiveMinimum: 0 }
        reason: { enum: [duplicate, requested_by_customer] } # not `fraudulent`, which also blocks the card
      required: [charge, amount]
      additionalProperties: false
    summary: Refund {amount} USD of charge {charge}
    resource: args.charge
    irreversible: a refund cannot be taken back
    editorMayApprove: args.charge == original.charge && args.amount <= original.amount
    facts:
      charge: # null on a 404
        url: ${STRIPE_URL}/v1/charges/{charge}
        headers:
          Authorization: Bearer ${STRIPE_READ_KEY}
        pick: [amount_captured, amount_refunded, currency, disputed]
    # Another refund may come first, as the rules below are checked again.
    mayChange: facts.charge.amount_captured == seen.charge.amount_captured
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
          reason?: args.reason # left out when the call has no reason
          metadata:
            approval_id: action.id # finds the refund when an outcome is unknown
        failedWhen: response.body.status in ['failed', 'canceled']
        idempotent: 23h # Stripe may forget a key after 24h
    rules:
      - id: charge-exists
        when: facts.charge == null
        verdict: block
        reason: charge not found
      - id: dollars
        when: facts.charge != null && facts.charge.currency != 'usd'
        verdict: block
        reason: the charge is not in US dollars
      - id: disputed
        when: facts.charge != null && facts.charge.disputed
        verdict: block
        reason: the charge is disputed
      - id: refundable # Stripe's amounts are in cents
        when: facts.charge != null && cents(args.amount) > facts.charge.amount_captured - facts.charge.amount_refunded
        verdict: block
        reason: more than the amount left to refund
      - id: small
        when: args.amount <= 20
        verdict: allow
        reason: under the auto-approve limit
      - id: daily-unreviewed
        when: args.amount <= 20
        over: { sum: args.amount, by: agent.id, max: 100, window: 24h }
        verdict: ask
        reason: this agent has used its daily allowance
      - id: large
        when: args.amount > 1000
        verdict: ask
        reason: large refunds need finance too
        reviewers: [support, finance]

defaults:
  reviewers: [support]
  expiresIn: 24h
