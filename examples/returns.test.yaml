# yaml-language-server: $schema=../schemas/policy-tests.json
cases:
  - name: the thirtieth day is in time
    tool: accept_return
    args: &asked { orderId: A-1001, email: Pat@example.com }
    now: 2030-01-31T12:00:00Z
    facts: &delivered
      order: &order { customerId: C-7, placedAt: "2030-01-01T12:00:00Z", parcels: [{ id: P-1 }, { id: P-2 }] }
      customer: &customer { email: pat@example.com, tier: basic }
      parcels: &parcels [{ status: delivered }, { status: delivered }]
    expect: { verdict: allow, rules: [in-time] }

  - name: a second later, support decides
    tool: accept_return
    args: *asked
    now: 2030-01-31T12:00:01Z
    facts: *delivered
    expect: { verdict: ask, reviewers: [support] }

  - name: a gold customer has longer
    tool: accept_return
    args: *asked
    now: 2030-02-20
    facts: { order: *order, customer: { email: pat@example.com, tier: gold }, parcels: *parcels }
    expect: { verdict: allow }

  - name: only its owner returns an order
    tool: accept_return
    args: *asked
    now: 2030-01-10
    facts: { order: *order, customer: { email: sam@example.com, tier: basic }, parcels: *parcels }
    expect: { verdict: block, reason: the order is somebody else's }

  - name: every parcel must have arrived
    tool: accept_return
    args: *asked
    now: 2030-01-10
    facts: { order: *order, customer: *customer, parcels: [{ status: delivered }, { status: in transit }] }
    expect: { verdict: block, reason: a parcel has not been delivered }

  - name: without the order there is nothing to follow
    tool: accept_return
    args: *asked
    facts: { order: null }
    expect:
      verdict: block
      code: condition_error
      reason: "the fact customer could not be looked up: order was not found"
