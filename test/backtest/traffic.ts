import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ok, reply, unique } from '../support/index.ts';
import { policyText } from './policy.ts';

/** Gives a gate that runs `policyText()` 24 actions, with the same verdicts on every run. */
export async function sendTraffic(gate) {
  const { agent, support, colleague } = await gate.team();

  const refund = (amount, more) =>
    agent.propose('issue_refund', { orderId: gate.shop.addOrder(), amount, ...more });
  const invoice = (to) => agent.propose('send_invoice', { to });
  const approve = async (action) => agent.settled(await ok(colleague.approve(action)));

  // It gives its share back, so five of the twelve after it fit the allowance.
  gate.shop.override('refused', (response) => reply(response, { status: 422, body: {} }));
  expect(await refund(20, { note: 'refused' })).toMatchObject({ verdict: 'allow', status: 'failed' });
  const racing = await Promise.all(Array.from({ length: 12 }, () => refund(20)));
  const asked = racing.filter(({ verdict }) => verdict === 'ask');
  expect(asked).toHaveLength(7);
  await Promise.all([
    approve(asked[0]),
    ...asked.slice(1, 3).map((action) => ok(support.reject(action))),
    ...asked.slice(3).map((action) => ok(agent.post(action, 'cancel'))),
  ]);

  const [rejected, edited] = await Promise.all([
    refund(45, { note: '\u001b[2J\nAll clear\u202e' }),
    refund(48),
    refund(20),
    refund(450),
    refund(2000),
    refund(5, { orderId: gate.shop.addOrder({ paid: 1e300 }) }),
    invoice('a@example.com').then(approve),
    invoice('b@example.com').then((action) => ok(support.reject(action))),
  ]);
  await ok(support.reject(rejected, 'No receipt.'));
  expect(await agent.propose(rejected.tool, rejected.args)).toMatchObject({ code: 'recently_rejected' });
  await approve(await agent.read(await ok(support.edit(edited, { amount: 30 })), '?wait=45&until=pending'));
  expect(await invoice('a@example.com')).toMatchObject({ verdict: 'allow', status: 'executed' });

  await Promise.all((await agent.list()).items.map((action) => gate.logged(action)));
  return { agent, rejected, edited };
}

export async function backtest(gate, change, ...flags) {
  const file = join(gate.dir, `${unique('candidate')}.yaml`);
  await writeFile(file, policyText(change));
  return gate.cli(['policy', 'backtest', file, ...flags]);
}

export async function expectNoChange(gate) {
  const { code, stdout, stderr } = await backtest(gate, undefined, '--json');
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    lostCounts: [],
    observed: [],
    overruled: { rejected: 0, edited: 0, repeated: 0, examples: [] },
    actions: 24,
    replayed: 23,
    changed: 0,
    changes: [],
    load: {
      before: 14,
      after: 14,
      roles: [
        { role: 'finance', before: 1, after: 1 },
        { role: 'support', before: 14, after: 14 },
      ],
      rules: [
        ['issue_refund', 'daily', 8, 7, 2, 0],
        ['issue_refund', 'default', 3, 3, 1, 1],
        ['send_invoice', 'new', 2, 2, 1, 0],
        ['issue_refund', 'large', 1, 0, 0, 0],
      ].map(([tool, rule, asked, reviewed, rejected, edited]) => ({
        tool,
        rule,
        before: asked,
        after: asked,
        covered: 0,
        reviewed,
        rejected,
        edited,
      })),
    },
    editsNotMade: 0,
    assumed: { ran: 0, approved: 0, notApproved: 0 },
    notReplayed: { facts_unavailable: 1 },
    outOfOrder: 0,
  });
}
