# yaml-language-server: $schema=../schemas/policy-tests.json
# secondkey policy test examples/refunds.test.yaml
cases:
  - name: a read needs no review
    tool: get_order
    args: { orderId: A-1001 }
    expect: { verdict: allow }

  - name: $20 is the most that runs unreviewed
    tool: issue_refund
    args: { orderId: A-1001, amount: 20 }
    facts: &unrefunded
      order: { paid: 1000, refunded: 0 }
    expect: { verdict: allow, rules: [small] }

  - name: a cent more goes to support
    tool: issue_refund
    args: { orderId: A-1001, amount: 20.01 }
    facts: *unrefunded
    expect: { verdict: ask, reviewers: [support] }

  - name: a large refund needs finance too
    tool: issue_refund
    args: { orderId: A-1001, amount: 450 }
    facts: *unrefunded
    expect: { verdict: ask, rules: [review, large], reviewers: [support, finance] }

  - name: nobody can approve more than $500
    tool: issue_refund
    args: { orderId: A-1001, amount: 500.01 }
    facts: *unrefunded
    expect: { verdict: block, reason: over the hard limit of $500 }

  - name: a small refund cannot pass what is left
    tool: issue_refund
    args: { orderId: A-1001, amount: 10 }
    facts:
      order: { paid: 100, refunded: 95 }
    expect: { verdict: block, rules: [refundable, small] }

  - name: the order must exist
    tool: issue_refund
    args: { orderId: A-9999, amount: 10 }
    facts: { order: null }
    expect: { verdict: block, reason: order not found }

  - name: nothing is refunded while the shop is down
    tool: issue_refund
    args: { orderId: A-1001, amount: 10 }
    facts: unavailable
    expect: { verdict: block, code: facts_unavailable }

  - name: an amount is positive
    tool: issue_refund
    args: { orderId: A-1001, amount: -5 }
    expect: { verdict: block, code: invalid_args }

  - name: an approval stands after another refund on the order
    tool: issue_refund
    args: { orderId: A-1001, amount: 42 }
    seen: *unrefunded
    facts: { order: { paid: 1000, refunded: 100 } }
    expect: { verdict: ask, moved: [] }

  - name: it is asked again if what was paid has changed
    tool: issue_refund
    args: { orderId: A-1001, amount: 42 }
    seen: *unrefunded
    facts: { order: { paid: 100, refunded: 0 } }
    expect: { verdict: ask, moved: [order.paid] }
