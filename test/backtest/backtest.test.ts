import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parsePolicy } from '@secondkey/policy-file';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { TestGate, unique, until } from '../support/index.ts';
import { readLine } from '../support/log.ts';
import { policyText, rule } from './policy.ts';
import { syntheticLog } from './synthetic.ts';
import { backtest, expectNoChange, sendTraffic } from './traffic.ts';

const gate = new TestGate('dev');
let traffic;
let log;

beforeAll(async () => {
  await gate.open();
  await gate.stop();
  await gate.writePolicy(policyText());
  await gate.start();
  traffic = await sendTraffic(gate);
  log = await gate.log();
}, 120_000);
afterAll(() => gate.close());

const asText = (entries) => entries.map(({ entry, body }) => `${JSON.stringify({ entry, body })}\n`).join('');

async function saved(text) {
  const file = join(gate.dir, unique('export'));
  await writeFile(file, text);
  return file;
}

async function report(change, entries = log) {
  const { code, stdout, stderr } = await backtest(
    gate,
    change,
    '--json',
    '--log',
    await saved(asText(entries)),
  );
  expect(code, stderr).toBe(0);
  const { changes, ...rest } = JSON.parse(stdout);
  const row = ({ count, tool, from, to }) =>
    `${count} ${tool} ${from.verdict}:${from.rule} ${to.verdict}:${to.rule}`;
  return { ...rest, changes: changes.map(row) };
}

const upTo50 = (policy) => (rule(policy, 'small').when = 'args.amount <= 50');
const orderOf = (policy) => policy.tools.issue_refund.facts.order;

it('finds no change in the unchanged policy, in the live log', () => expectNoChange(gate));

it('reports what people rejected or edited that would now run', async () => {
  expect(await report(upTo50)).toMatchObject({
    overruled: {
      examples: [
        { id: traffic.rejected.id, objection: 'rejected' },
        { objection: 'repeated' },
        { id: traffic.edited.id, objection: 'edited' },
      ],
    },
    changes: ['2 issue_refund ask:default allow:small', '1 issue_refund block:recently_rejected allow:small'],
    load: { before: 14, after: 11 },
    editsNotMade: 1,
    assumed: { ran: 3, approved: 0, notApproved: 0 },
  });
});

it("says that first, and an agent's text cannot act on the terminal", async () => {
  const { stdout } = await backtest(gate, upTo50, '--log', await saved(asText(log)));
  expect(stdout).toMatch(/^A person said no, and it would now run unreviewed: 3 /);
  expect(stdout).toContain(String.raw`\u001b[2J\nAll clear\u202E`);
  expect(stdout).toMatch(/support +14 +11 +-3/);
  expect(stdout).toMatch(/1 +their facts were unavailable/);
});

it('replays a changed allowance with the shares that were given back', async () => {
  expect(await report((policy) => (rule(policy, 'daily').over.max = 60))).toMatchObject({
    changes: ['2 issue_refund allow:small ask:daily'],
    assumed: { ran: 0, approved: 2 },
  });
  expect(await report((policy) => (rule(policy, 'daily').over.max = 1000))).toMatchObject({
    overruled: { rejected: 2, edited: 0, repeated: 0 },
    changes: ['8 issue_refund ask:daily allow:small'],
  });
});

it('replays a stricter firstSeen, other reviewers and forgotten rejections', async () => {
  const { changes, ...rest } = await report((policy) => {
    rule(policy, 'new').verdict = 'block';
    rule(policy, 'large').reviewers = ['legal'];
    policy.defaults.rememberRejection = 'never';
  });
  // The first invoice to an address no longer runs, so the second is a first too.
  expect(changes.toSorted()).toEqual([
    '1 issue_refund block:recently_rejected ask:default',
    '1 send_invoice allow:routine block:new',
    '2 send_invoice ask:new block:new',
  ]);
  expect(rest.assumed).toEqual({ ran: 0, approved: 0, notApproved: 1 });
  expect(rest.load.roles).toEqual([
    { role: 'finance', before: 1, after: 0 },
    { role: 'legal', before: 0, after: 1 },
    { role: 'support', before: 14, after: 12 },
  ]);
});

it.each([
  ['fact_moved', (policy) => (orderOf(policy).url = '${SHOP_URL}/v2/orders/{orderId}')],
  ['field_not_recorded', (policy) => orderOf(policy).pick.push('currency')],
  ['fact_not_recorded', (policy) => (policy.tools.issue_refund.facts.buyer = { url: '${SHOP_URL}/buyers' })],
])('counts what it cannot replay: %s', async (cause, change) => {
  const { replayed, changes, notReplayed } = await report(change);
  expect({ replayed, changes }).toEqual({ replayed: 3, changes: [] });
  expect(notReplayed).toEqual({ [cause]: 20, facts_unavailable: 1 });
});

it('replays with fewer fields than were recorded', async () => {
  expect(await report((policy) => (orderOf(policy).pick = ['paid']))).toMatchObject({
    replayed: 23,
    changes: [],
  });
});

it('counts erased actions and those with no verdict, and changes nothing for them', async () => {
  const unjudged = Array.from(syntheticLog(1), readLine).find(
    ({ statement }) => statement.claims.status === 'proposed',
  );
  const entries = log.map((line) =>
    line.statement.subject === traffic.rejected.id ? { ...line, body: null } : line,
  );
  expect(await report(undefined, [...entries, unjudged])).toMatchObject({
    replayed: 22,
    changes: [],
    notReplayed: { erased: 1, no_verdict: 1, facts_unavailable: 1 },
  });
});

it('refuses a damaged export, an empty one, a bad policy and a token that is no auditor’s', async () => {
  const [cut, empty] = await Promise.all([saved(asText(log.slice(0, 5)).slice(0, -40)), saved('')]);
  const runs = await Promise.all([
    backtest(gate, undefined, '--log', cut),
    backtest(gate, undefined, '--log', empty),
    backtest(gate, (policy) => (rule(policy, 'small').verdict = 'alow')),
    backtest(gate, undefined, '--token', traffic.agent.token),
  ]);
  expect(runs).toMatchObject([
    { code: 2, stdout: '', stderr: expect.stringContaining('Entry 4 is not well-formed') },
    { code: 2, stdout: '', stderr: expect.stringContaining('The log is empty') },
    { code: 2, stdout: '', stderr: expect.stringMatching(/\.yaml:\d+: /) },
    { code: 1, stdout: '', stderr: expect.stringContaining('forbidden') },
  ]);
});

it('says that a renamed limit would refund an order twice, which countsAs prevents', async () => {
  const { agent } = await gate.team();
  const once = (names) => (policy) =>
    policy.tools.issue_refund.rules.push({
      over: { by: 'args.orderId', max: 1, window: '30d' },
      verdict: 'block',
      reason: 'refunded already',
      ...names,
    });
  const orderId = gate.shop.addOrder();
  async function refundUnder(change) {
    await gate.writePolicy(policyText(change));
    const { version } = parsePolicy(policyText(change), 'policy.yaml');
    await until('it is in force', async () => (await agent.propose('none', {})).policyVersion === version);
    const action = await agent.propose('issue_refund', { orderId, amount: 1 });
    await gate.logged(action);
    return action.status;
  }
  const [renamed, kept] = [once({ id: 'single' }), once({ id: 'single', countsAs: 'once' })];

  expect(await refundUnder(once({ id: 'once' }))).toBe('executed');
  expect((await backtest(gate, renamed)).stdout).toMatch(
    /would lose.*\n  issue_refund#once: .*`countsAs: once`/,
  );
  expect(await refundUnder(kept)).toBe('blocked');
  expect(await report(kept, await gate.log())).toMatchObject({ lostCounts: [] });
  expect(await refundUnder(renamed)).toBe('executed');

  // A policy that comes back is not recorded again.
  expect(await refundUnder(kept)).toBe('blocked');
  expect((await report(renamed, await gate.log())).lostCounts).toMatchObject([{ cause: 'renamed' }]);
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});
