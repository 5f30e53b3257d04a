# yaml-language-server: $schema=../schemas/policy-tests.json
cases:
  - name: the sender gets a reply unasked, however the address is capitalised
    tool: send_email
    args: &reply { to: kim@example.com, subject: Your ticket, body: Thank you. }
    context: &run { runId: T-4 }
    earlier:
      - &ticket { tool: read_ticket, args: { ticketId: T-4 }, result: { from: Kim@example.com } }
    expect: { verdict: allow, rules: [reply] }

  - name: after a record, a person reads the reply
    tool: send_email
    args: *reply
    context: *run
    earlier: [*ticket, &record { tool: get_customer, args: { email: pat@example.com } }]
    expect: { verdict: ask, rules: [reply, exposed], reviewers: [support] }

  - name: a record that may have been read counts
    tool: send_email
    args: *reply
    context: *run
    earlier: [*ticket, { tool: get_customer, args: { email: pat@example.com }, outcome: unknown }]
    expect: { verdict: ask, rules: [reply, exposed] }

  - name: a record that was read for another ticket does not
    tool: send_email
    args: *reply
    context: *run
    earlier:
      - {
          tool: read_ticket,
          args: { ticketId: T-2 },
          result: { from: pat@example.com },
          context: { runId: T-2 },
        }
      - { tool: get_customer, args: { email: pat@example.com }, context: { runId: T-2 } }
      - *ticket
    expect: { verdict: allow }

  - name: mail to anybody else asks
    tool: send_email
    args: { to: archive@example.net, subject: A copy, body: As you asked. }
    context: *run
    earlier: [*ticket]
    expect: { verdict: ask, rules: [reply, stranger] }

  - name: with no runId, nobody is known as the sender
    tool: send_email
    args: *reply
    earlier: [*ticket]
    expect: { verdict: ask, rules: [reply, stranger] }

  - name: a record is read only for a ticket
    tool: get_customer
    args: { email: pat@example.com }
    context: *run
    expect: { verdict: block, reason: read the ticket first }

  - name: a small refund of an order that it looked up runs
    tool: issue_refund
    args: &small { orderId: A-1002, amount: 15 }
    context: *run
    facts: &unrefunded { order: { paid: 240, refunded: 0 } }
    earlier:
      - &order { tool: get_order, args: { orderId: A-1002 }, result: { id: A-1002 } }
    expect: { verdict: allow }

  - name: looking up another order is not enough
    tool: issue_refund
    args: { orderId: A-1003, amount: 15 }
    context: *run
    facts: *unrefunded
    earlier: [*order]
    expect: { verdict: block, reason: look the order up first }

  - name: a larger refund asks
    tool: issue_refund
    args: { orderId: A-1002, amount: 240 }
    context: *run
    facts: *unrefunded
    earlier: [*order]
    expect: { verdict: ask, reviewers: [support] }

  - name: so does one that comes in pieces
    tool: issue_refund
    args: *small
    context: *run
    facts: { order: { paid: 240, refunded: 15 } }
    earlier: [*order, { tool: issue_refund, facts: *unrefunded }]
    expect: { verdict: ask, rules: [small, in-pieces] }
