# Judges a return by three linked records and a deadline: the order, its customer, and each of its parcels.
# secondkey policy test examples/returns.test.yaml
version: 1

tools:
  accept_return:
    description: Takes an order back and refunds it.
    risk: write
    args:
      type: object
      properties:
        orderId: { type: string }
        email: { type: string, description: The address of the person who asks }
      required: [orderId, email]
      additionalProperties: false
    summary: Take back order {orderId}
    resource: args.orderId
    facts:
      order:
        url: ${SHOP_URL}/orders/{orderId}
        pick: [customerId, placedAt, parcels]
      customer:
        with: { id: facts.order.customerId }
        url: ${SHOP_URL}/customers/{id}
        pick: [email, tier]
      parcels:
        each: facts.order.parcels
        with: { id: item.id }
        url: ${SHOP_URL}/parcels/{id}
        pick: [status]
    run:
      http: { method: POST, url: "${SHOP_URL}/returns", idempotent: 24h }
    rules:
      - id: owner
        when: facts.customer.email.lowerAscii() != args.email.lowerAscii()
        verdict: block
        reason: the order is somebody else's
      - id: undelivered
        when: facts.parcels.exists(parcel, parcel == null || parcel.status != "delivered")
        verdict: block
        reason: a parcel has not been delivered
      - id: in-time
        when: 'now - timestamp(facts.order.placedAt) <= duration(facts.customer.tier == "gold" ? "1440h" : "720h")'
        verdict: allow
        reason: within 30 days of the order, or 60 for a gold customer

defaults:
  reviewers: [support]
