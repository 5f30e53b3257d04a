import { fileURLToPath } from 'node:url';
import { applyHistory } from '@secondkey/authority';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadPolicy, parsePolicy, undoCall } from '../src/index.ts';
import { evaluate } from './support.ts';

const full = loadPolicy(fileURLToPath(new URL('../../../examples/full.yaml', import.meta.url)));
const payload = (tool, args, context = {}) => ({
  id: 'act_1',
  salt: 's',
  tenant: 't',
  agent: 'a',
  tool,
  args,
  context,
});
const refund = (amount, context = { onBehalfOf: 'customer' }) =>
  evaluate(full, payload('stripe_refund', { charge: 'ch_1', amount }, context), null, {
    charge: { disputed: false },
  });

it('judges the full example', () => {
  expect(refund(19.99)).toMatchObject({
    verdict: 'allow',
    history: [{ test: { amount: '19990000', max: '100000000' } }],
  });
  expect(refund(5, { onBehalfOf: ' ' })).toMatchObject({ verdict: 'block', code: 'on_behalf_of_required' });
  expect(refund(5, { onBehalfOf: 'customer', confidence: 0.4 })).toMatchObject({
    verdict: 'ask',
    reason: 'the model is unsure',
  });
  expect(refund(1001)).toMatchObject({
    history: [],
    expiresInMs: 8 * 3_600_000,
    asks: [
      {
        seats: [['support'], ['finance', 'cfo']],
        stepUp: 'passkey',
        escalate: { afterMs: 7_200_000, to: ['manager'] },
      },
    ],
  });
  expect(undoCall(full, payload('grant_access', {}), { id: 'g1' })).toEqual({
    tool: 'revoke_access',
    args: { grantId: 'g1' },
  });
  expect(undoCall(full, payload('grant_access', {}), null)).toEqual({
    refused: expect.stringContaining('grantId'),
  });
});

const withRules = (rules, risk = 'write') =>
  parsePolicy(
    JSON.stringify({
      version: 1,
      defaults: { reviewers: ['support'] },
      tools: { pay: { risk, run: 'agent', rules } },
    }),
    'policy.yaml',
  );

it('a history rule that trips gives what a plain rule in its place would', () => {
  const rule = fc.record({
    verdict: fc.constantFrom('allow', 'warn', 'ask', 'block'),
    hours: fc.integer({ min: 1, max: 48 }),
    isHistory: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.array(rule, { maxLength: 5 }),
      fc.constantFrom('read', 'draft', 'write'),
      (drafts, risk) => {
        const judge = (asHistory) => {
          const rules = drafts.map(({ verdict, hours, isHistory }, n) => ({
            id: `r${n}`,
            verdict,
            reason: `reason ${n}`,
            ...(verdict === 'ask' && { expiresIn: `${hours}h` }),
            ...(asHistory && isHistory && verdict !== 'allow' && { firstSeen: 'args.to' }),
          }));
          const judged = evaluate(withRules(rules, risk), payload('pay', { to: 'x' }), null, {});
          const { verdict, reason, code, asks, expiresInMs, spotCheck } = applyHistory(
            judged,
            judged.history.map(({ ref }) => ref),
          );
          // A plain block ends the judging, so it gives the reason wherever it stands.
          return {
            verdict,
            code,
            reason: verdict === 'block' || reason,
            asks: asks.map(({ rule }) => rule).sort(),
            expiresInMs,
            spotCheck,
          };
        };
        expect(judge(true)).toEqual(judge(false));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  [{ verdict: 'allow', firstSeen: 'args.to' }, 'not allow'],
  [{ verdict: 'ask', escalate: { after: '24h', to: ['manager'] } }, 'would never happen'],
  [{ verdict: 'ask', chat: true, stepUp: 'passkey' }, 'no passkey'],
  [{ verdict: 'ask', over: { sum: "'ten'", max: 1, window: '1h' } }, 'not a number'],
  [{ verdict: 'block', when: 'result.id == 1' }, 'cannot be read here'],
])('refuses %j', (rule, cause) =>
  expect(() => withRules([{ id: 'r', reason: 'why', ...rule }])).toThrow(cause),
);

it('a rule for every tool adds to the default reviewers, and a tool cannot replace the fact of a pattern', () => {
  const unsure = { id: 'unsure', verdict: 'ask', reason: 'unsure', reviewers: ['support'] };
  const load = (tools) =>
    parsePolicy(
      JSON.stringify({ version: 1, defaults: { reviewers: ['finance'] }, rules: [unsure], tools }),
      'policy.yaml',
    );
  const pay = { risk: 'write', run: 'agent' };
  expect(evaluate(load({ pay }), payload('pay', {}), null, {}).asks.map(({ seats }) => seats)).toEqual([
    [['support']],
    [['finance']],
  ]);
  const facts = { account: { url: 'http://127.0.0.1/account' } };
  expect(() => load({ 'pay*': { facts }, pay: { ...pay, facts } })).toThrow('rename one');
});
