# A support agent that reads tickets, which anybody can write, and customers' records, which are private.
# It answers a ticket's sender unasked. Once it has read a record too, a person reads whatever it sends.
#
# Give each ticket a `runId` of its own, which its sub-agents share. Tell the agent the ticket's id and not its
# text, since only what comes through the gate leaves a mark. The example shop has the tickets T-1 to T-4.
# secondkey policy test examples/support.test.yaml
version: 1

tools:
  read_ticket:
    description: Read a support ticket
    risk: read
    args:
      type: object
      properties:
        ticketId: { type: string, minLength: 1 }
      required: [ticketId]
      additionalProperties: false
    run:
      http: { method: GET, url: "${SHOP_URL}/tickets/{ticketId}" }
    marks:
      untrusted: "true"
      sender: result.from.lowerAscii() # from the help desk, and never from the ticket's text

  get_customer:
    description: Look up a customer's record
    risk: read
    args:
      type: object
      properties:
        email: { type: string, minLength: 1 }
      required: [email]
      additionalProperties: false
    run:
      http: { method: GET, url: "${SHOP_URL}/customers/{email}" }
    marks:
      private: "true"
    rules:
      - id: ticket-first # so a sub-agent under another runId cannot read a record for this one
        without: { untrusted: "true" }
        verdict: block
        reason: read the ticket first

  get_order: # gives amounts alone. If yours gives a name or an address, mark it `private` too
    description: Look up an order
    risk: read
    args:
      type: object
      properties:
        orderId: { type: string, minLength: 1 }
      required: [orderId]
      additionalProperties: false
    run:
      http: { method: GET, url: "${SHOP_URL}/orders/{orderId}" }
    marks:
      order: result.id

  issue_refund:
    description: Refund part or all of an order, to the card that paid for it
    risk: write
    args:
      type: object
      properties:
        orderId: { type: string, minLength: 1 }
        amount: { type: number, exclusiveMinimum: 0 }
      required: [orderId, amount]
      additionalProperties: false
    summary: Refund {amount} USD on order {orderId}
    resource: args.orderId
    facts:
      order: { url: "${SHOP_URL}/orders/{orderId}", pick: [paid, refunded] }
    run:
      http:
        method: POST
        url: ${SHOP_URL}/refunds
        headers:
          Authorization: Bearer ${SHOP_TOKEN}
        idempotent: 23h
    rules:
      - id: order-first
        without: { order: args.orderId }
        verdict: block
        reason: look the order up first
      - id: refundable
        when: facts.order == null || cents(args.amount) > cents(facts.order.paid) - cents(facts.order.refunded)
        verdict: block
        reason: more than the amount left to refund
      - id: small # any other refund asks
        when: args.amount <= 20
        verdict: allow
        reason: a small refund
      - id: in-pieces # a ticket can ask for many small refunds
        when: args.amount <= 20
        over: { sum: args.amount, by: args.orderId, max: 20, window: 30d }
        verdict: ask
        reason: small refunds of this order add up to over $20

  send_email:
    description: Email a customer
    risk: write
    args:
      type: object
      properties:
        to: { type: string }
        subject: { type: string }
        body: { type: string }
      required: [to, subject, body]
      additionalProperties: false # so there is no `cc` that the rules do not read
    summary: "Email {to}: {subject}"
    run:
      http: { method: POST, url: "${SHOP_URL}/emails" }
    rules:
      - id: reply
        verdict: allow
        reason: a reply to the ticket's sender
      - id: exposed
        after: [untrusted, private]
        verdict: ask
        reason: it has read a ticket and a customer's record
      - id: stranger
        without: { sender: args.to.lowerAscii() }
        verdict: ask
        reason: not the sender of a ticket that it has read

defaults:
  reviewers: [support]
  expiresIn: 24h
