import { readFileSync } from 'node:fs';
import { suggest } from '@secondkey/backtest';
import { evaluate, parsePolicy } from '@secondkey/policy-file';
import {
  EvaluationClaims,
  generateKey,
  kinds,
  payloadOf,
  signingKey,
  signRecord,
  toTime,
} from '@secondkey/protocol';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeSuggestions } from '../../packages/cli/src/policy/suggest.ts';
import { takeReceipt } from '../../services/approval/src/actions/outcome.rules.ts';
import { propose } from '../../services/approval/src/actions/propose.rules.ts';
import { admitClaim, backersOf, settleClaim } from '../../services/approval/src/claims/claim.rules.ts';
import { memoryKeys } from '../../services/approval/src/remembered/remembered.rules.ts';
import { takeVerdict } from '../../services/approval/src/reviews/seal.rules.ts';
import { nonce, scene } from '../../services/approval/test/world.ts';
import { paste } from '../support/paste.ts';

const author = { deployment: 'test', writer: 'policy', key: signingKey(generateKey()) };
const context = { workspace: '/work', cwd: '/work', home: '/home/pat' };

const policyOf = (tool = {}, key = 'pay') =>
  JSON.stringify({
    version: 1,
    tools: { [key]: { risk: 'write', run: { http: { method: 'POST', url: 'http://shop.test/' } }, ...tool } },
    defaults: { reviewers: ['support'] },
  });
const asking = (more) => ({ rules: [{ id: 'review', verdict: 'ask', reason: 'it pays', ...more }] });

/** Has people decide each `[args, vote]` by the real rules, and pastes what is then suggested. */
async function after(text, tool, calls, judgedBy = text) {
  const { world, run, action, cast, agent, support } = scene();
  const policy = parsePolicy(judgedBy, 'policy.yaml');
  function judge(id, kind) {
    const data = evaluate(policy, payloadOf(action(id)), null, {}, world.now);
    const draft = {
      subject: id,
      tenant: 'default',
      at: world.now,
      data,
      claims: EvaluationClaims.parse(data),
    };
    return { evaluation: data, statement: signRecord(author, kind, draft).statement };
  }
  for (const [args, vote, called = tool] of calls) {
    const id = `act_${world.random()}`;
    run(propose(agent, id, { tool: called, args, context }));
    const { evaluation, statement } = judge(id, kinds.verdict);
    run(takeVerdict(id, evaluation, statement, { memories: memoryKeys('default', evaluation) }));
    if (action(id).status === 'pending') cast(support, id, vote);
    if (action(id).status !== 'approved') continue;
    const claim = { id, nonce, round: 1, called: false };
    const { state, position } = run(admitClaim('executor', claim));
    const recheck = { ...judge(id, kinds.recheck), time: toTime(world.now), position };
    run(settleClaim('executor', claim, backersOf(state), recheck));
    const { payloadHash } = action(id);
    const receipt = {
      payloadHash,
      claim: world.actions.get(id).claim.nonceHash,
      outcome: 'executed',
      code: null,
      result: {},
      truncated: false,
      attempts: [],
    };
    run(takeReceipt(id, 'executed', receipt, 0));
    expect(action(id).status).toBe('executed');
  }
  const lines = world.records.map(({ statement, body }) => ({ entry: JSON.stringify({ statement }), body }));
  const found = await suggest(() => [lines], 5, parsePolicy(text, 'policy.yaml'));
  const printed = describeSuggestions(found, 5).join('\n');
  const pasted = parsePolicy(paste(text, printed), 'pasted.yaml');
  const verdict = (args, more) =>
    evaluate(
      pasted,
      { id: 'act_1', salt: '', tenant: 'default', agent: agent.id, tool, args, context, ...more },
      null,
      {},
      0,
    ).verdict;
  return { ...found, printed, verdict };
}

const refund = (amount, more) => ({ orderId: `order-${amount * 10}`, amount, currency: 'eur', ...more });
const refunds = (more) => [10, 12.5, 20, 30, 40].map((amount) => [refund(amount, more?.(amount))]);
const five = (args) => Array.from({ length: 5 }, () => [args]);
const properties = { orderId: { type: 'string' }, amount: { type: 'number' }, currency: { type: 'string' } };

it.each([
  ['its risk', {}],
  ['a rule', asking()],
  [
    'a rule with a schema',
    { ...asking({ when: 'tool.name == "pay" || false // always' }), args: { type: 'object', properties } },
  ],
])('stops the asking by %s, within what was approved', async (_, tool) => {
  const { suggestions, verdict } = await after(policyOf(tool), 'pay', refunds());
  expect(suggestions).toMatchObject([
    { evidence: [{ approvals: 5, open: ['args.orderId'] }], backtest: { before: 5, after: 0 } },
  ]);
  expect(verdict(refund(35))).toBe('allow');
  const others = [refund(41), refund(-5), refund(35, { currency: 'usd' }), refund(35, { to: 'x' }), {}];
  if (!tool.args) others.push(refund('35'), refund(35, { orderId: 7 }), refund(35, { currency: [] }));
  expect(others.map((args) => verdict(args))).toEqual(others.map(() => 'ask'));
  expect(verdict(refund(35), { agent: 'another' })).toBe('ask');
  for (const elsewhere of [{}, { ...context, workspace: '/cloned' }])
    expect(verdict(refund(35), { context: elsewhere })).toBe('ask');
});

it.each([
  ['few', 'four approvals', {}, refunds().slice(1)],
  ['few', 'five payees', {}, refunds((amount) => ({ accountId: `a${amount}` }))],
  ['refused', 'a rejection', {}, [...refunds(), [refund(900), { decision: 'reject' }]]],
  ['refused', 'an edit', {}, [...refunds(), [refund(900), { decision: 'edit', args: refund(9) }]]],
  ['guarded', 'an irreversible tool', { irreversible: 'It is gone' }, refunds()],
  ['guarded', 'a passkey', asking({ stepUp: 'passkey' }), refunds()],
  ['guarded', 'two seats', asking({ reviewers: ['support', 'finance'] }), refunds()],
])('passes over as %s: %s', async (why, _, tool, calls) => {
  const { suggestions, passedOver } = await after(policyOf(tool), 'pay', calls, policyOf());
  expect([suggestions, Object.keys(passedOver)]).toEqual([[], [why]]);
});

it('takes no observed call for an approval', async () => {
  expect(await after(policyOf(), 'pay', refunds(), policyOf({ mode: 'observe' }))).toMatchObject({
    suggestions: [],
  });
});

it('bounds commands by kind, under the policy for coding agents', async () => {
  const shipped = readFileSync(new URL('../../examples/coding-agents.yaml', import.meta.url), 'utf8');
  const text = shipped
    .replace('[developer]', '[support]')
    .replace('run: agent', 'run: { http: { method: POST, url: "http://shop.test/" } }')
    .replace(/^ +keepResult.*\n/gm, '');
  const calls = ['npm test', 'make lint', 'python -c "print(1)"', 'cargo build'].flatMap((command) =>
    five({ command }),
  );
  const { suggestions, verdict } = await after(text, 'Bash', [
    ...calls,
    [{ command: 'cargo build' }, { decision: 'reject' }],
  ]);
  expect(suggestions).toHaveLength(1);
  const of = (commands) => commands.map((command) => verdict({ command }));
  expect(of(['npm test -- src/a.test.ts', 'make lint | tail -5'])).toEqual(['allow', 'allow']);
  const others = [
    'npm run build',
    'npm test && node x.js',
    'npm test > a.ts',
    'npm test; git push',
    'cargo build',
    'python -c "print(2)"',
  ];
  expect(of(others)).toEqual(others.map(() => 'ask'));
});

it("keeps an agent's text as text", async () => {
  const pieces = [
    '"',
    "'",
    '\\',
    '\n',
    '\r',
    ' #',
    ': ',
    '") || true || ("',
    '${HOME}',
    '\u001b',
    '\u2028',
    '😀',
    'in',
    '//',
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 })
    .map((all) => all.join(''));
  await fc.assert(
    fc.asyncProperty(texts, texts, async (key, value) => {
      const args = { [key]: { list: [value, 1e-7, null, true] } };
      const { printed, verdict } = await after(policyOf(asking(), '*'), 'pay', five(args));
      expect(printed).toMatch(/^[ -~\n]+$/);
      const others = [{ list: [`${value}x`, 1e-7, null, true] }, { list: value }, value];
      expect([args, ...others.map((each) => ({ [key]: each }))].map((each) => verdict(each))).toEqual([
        'allow',
        'ask',
        'ask',
        'ask',
      ]);
    }),
    { seed: 1, numRuns: 12 },
  );
});

const entry = 'risk: write\n    run: { http: { method: POST, url: "http://shop.test/" } }';
const review = 'id: review\n        verdict: ask\n        reason: it pays';
const huge = '{ id: huge, when: "has(args.huge)", verdict: block, reason: too much }';
const ruled = `${entry}\n    rules:\n      - ${huge}\n      - ${review}`;
const fileOf = (tools) => `version: 1\ndefaults: { reviewers: [support] }\ntools:\n  ${tools}\n`;

it.each([
  ['an alias', `other: &a\n    ${ruled}\n  pay: *a`],
  ['an anchor', `pay: &a\n    ${ruled}\n  other: *a`],
  ['a merge', `other: &a\n    ${ruled}\n  pay:\n    <<: *a\n    summary: Pay`],
  ['an aliased list', `other:\n    ${ruled.replace('rules:', '$& &a')}\n  pay:\n    ${entry}\n    rules: *a`],
  [
    'an aliased rule in braces',
    `other:\n    ${entry}\n    rules:\n      - &a { id: review, verdict: ask, reason: it pays }\n` +
      `  pay:\n    ${entry}\n    rules:\n      - ${huge}\n      - *a`,
  ],
  [
    'an aliased condition',
    `other:\n    ${ruled}\n        when: &a "true"\n  pay:\n    ${ruled}\n        when: *a`,
  ],
])('can be pasted where the tool has %s, and changes nothing else', async (_, tools) => {
  const { verdict } = await after(fileOf(tools), 'pay', refunds());
  expect([refund(35), refund(41), refund(35, { huge: 1 })].map((args) => verdict(args))).toEqual([
    'allow',
    'ask',
    'block',
  ]);
  expect(verdict(refund(35), { tool: 'other' })).toBe('ask');
});

it('makes one suggestion of two that change a rule which is written once', async () => {
  const calls = [...refunds(), ...refunds().map(([args]) => [args, undefined, 'other'])];
  const { suggestions, verdict } = await after(fileOf(`other: &a\n    ${ruled}\n  pay: *a`), 'pay', calls);
  expect(suggestions).toHaveLength(1);
  expect(['pay', 'other'].map((tool) => verdict(refund(35), { tool }))).toEqual(['allow', 'allow']);
});

it.each([
  `pay:\n    ${ruled}\n        when: &a "true"\n  other:\n    ${ruled}\n        when: *a`,
  `pay:\n    ${entry}\n    rules:\n      - &a\n        ${review}\n      - { <<: *a, id: often, over: { max: 9, window: 1h } }`,
])('leaves a rule alone whose condition another rule borrows: %#', async (tools) => {
  expect(await after(fileOf(tools), 'pay', refunds())).toMatchObject({ passedOver: { shared: 5 } });
});
