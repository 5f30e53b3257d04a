import { stringify } from 'yaml';

/** A policy with every kind of rule that a backtest has to replay. `change` makes a candidate of it. */
export function policyText(change = (_policy) => {}) {
  const policy = {
    version: 1,
    tools: {
      issue_refund: {
        risk: 'write',
        facts: { order: { url: '${SHOP_URL}/orders/{orderId}', pick: ['paid', 'refunded'] } },
        run: {
          http: {
            method: 'POST',
            url: '${SHOP_URL}/refunds',
            headers: { Authorization: 'Bearer ${SHOP_TOKEN}' },
          },
        },
        rules: [
          {
            id: 'covered',
            when: 'args.amount > facts.order.paid',
            verdict: 'block',
            reason: 'more than was paid',
          },
          { id: 'small', when: 'args.amount <= 20', verdict: 'allow', reason: 'small' },
          {
            id: 'daily',
            when: 'args.amount <= 20',
            over: { sum: 'args.amount', by: 'agent.id', max: 100, window: '24h' },
            verdict: 'ask',
            reason: 'allowance used',
          },
          {
            id: 'large',
            when: 'args.amount > 400',
            verdict: 'ask',
            reason: 'large',
            reviewers: ['support', 'finance'],
          },
        ],
      },
      send_invoice: {
        risk: 'write',
        run: { http: { method: 'POST', url: '${SHOP_URL}/invoices' } },
        rules: [
          { id: 'routine', verdict: 'allow', reason: 'routine' },
          { id: 'new', firstSeen: 'args.to', verdict: 'ask', reason: 'new recipient' },
        ],
      },
    },
    defaults: { reviewers: ['support'], rememberRejection: '10m' },
  };
  change(policy);
  return stringify(policy, { aliasDuplicateObjects: false });
}

export const rule = (policy, id) =>
  Object.values(policy.tools)
    .flatMap(({ rules = [] }) => rules)
    .find((each) => each.id === id);
