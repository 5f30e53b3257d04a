# A support agent's tools: it can look up an order, refund it and email the customer.
version: 1

tools:
  get_order:
    description: Look up an order
    risk: read
    args:
      type: object
      properties:
        orderId: { type: string, minLength: 1 }
      required: [orderId]
      additionalProperties: false
    run:
      http:
        method: GET
        url: ${SHOP_URL}/orders/{orderId} # {name} is an argument, kept to one path segment

  issue_refund:
    description: Refund part or all of an order
    risk: write
    args:
      type: object
      properties:
        orderId: { type: string, minLength: 1 }
        amount: { type: number, exclusiveMinimum: 0 }
        reason: { type: string }
      required: [orderId, amount]
      additionalProperties: false
    summary: Refund {amount} USD on order {orderId}
    resource: args.orderId
    editorMayApprove: args.orderId == original.orderId && args.amount <= original.amount
    facts:
      order: # null on a 404
        url: ${SHOP_URL}/orders/{orderId}
        pick: [paid, refunded]
    mayChange: facts.order.paid == seen.order.paid # another refund may come first, if `refundable` still holds
    run:
      http:
        method: POST
        url: ${SHOP_URL}/refunds # the body is the arguments, as JSON
        headers:
          Authorization: Bearer ${SHOP_TOKEN}
        timeout: 10s
        idempotent: 23h # the shop remembers an Idempotency-Key for longer than this
    rules:
      - id: order-exists
        when: facts.order == null
        verdict: block
        reason: order not found
      - id: hard-limit
        when: args.amount > 500
        verdict: block
        reason: over the hard limit of $500
      - id: refundable # cents() is exact, and an error on a fraction of a cent
        when: facts.order != null && cents(args.amount) > cents(facts.order.paid) - cents(facts.order.refunded)
        verdict: block
        reason: more than the amount left to refund
      - id: small
        when: args.amount <= 20
        verdict: allow
        reason: under the auto-approve limit
      - id: review
        when: args.amount > 20
        verdict: ask
        reason: money leaves the business
        reviewers: [support] # one seat per item, each filled by a different person with that role
        expiresIn: 24h
      - id: large
        when: args.amount > 400
        verdict: ask
        reason: large refunds need finance too
        reviewers: [support, finance]
        expiresIn: 24h

  send_email:
    description: Email a customer
    risk: write
    summary: "Email {to}: {subject}"
    args:
      type: object
      properties:
        to: { type: string }
        subject: { type: string }
        body: { type: string }
      required: [to, subject, body]
      additionalProperties: false
    run:
      http: # not idempotent, so never retried
        method: POST
        url: ${SHOP_URL}/emails
        timeout: 10s

# Applies where an `ask` rule is silent, and to a write that no rule matches.
defaults:
  reviewers: [support]
  expiresIn: 24h
