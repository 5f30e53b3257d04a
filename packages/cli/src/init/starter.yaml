# yaml-language-server: $schema=secondkey.schema.json
# What your agents may do. A tool that is not listed here is blocked.
# A running gate reloads this file when it changes, and keeps the last good one if it has a mistake.
version: 1

tools:
  issue_refund:
    description: Refund part or all of an order
    # What happens when no rule matches: `read` runs, `draft` runs with a warning, `write` asks a person.
    risk: write
    # A JSON Schema. A call whose arguments do not fit is blocked.
    args:
      type: object
      properties:
        orderId: { type: string, minLength: 1 }
        amount: { type: number, exclusiveMinimum: 0 }
      required: [orderId, amount]
      additionalProperties: false
    # The line that a reviewer reads first.
    summary: Refund {amount} USD on order {orderId}
    # A reviewer who only lowers the amount needs nobody else to approve the edit.
    editorMayApprove: args.orderId == original.orderId && args.amount <= original.amount

    # The agent claims an approved call and runs it itself. That guards against a wrong model, but not
    # against a hostile host. To keep the credential away from the agent, have Secondkey make the call:
    #
    # run:
    #   http:
    #     method: POST
    #     url: ${SHOP_URL}/refunds
    #     headers:
    #       Authorization: Bearer ${SHOP_TOKEN}
    #     idempotent: 23h # only if the API remembers an Idempotency-Key for longer than this
    run: agent

    # Conditions are CEL. The strictest rule that matches wins, whatever the order.
    rules:
      - id: small
        when: args.amount <= 20
        verdict: allow
        reason: under the auto-approve limit
      - id: review
        when: args.amount > 20
        verdict: ask
        reason: money leaves the business
      - id: hard-limit
        when: args.amount > 500
        verdict: block
        reason: over the hard limit of $500

# Who is asked, by role, and how long they have, unless a rule says otherwise.
defaults:
  reviewers: [support]
  expiresIn: 24h
