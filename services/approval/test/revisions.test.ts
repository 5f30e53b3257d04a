import { dataOf, hashPayload, kinds, peekKind, sha256, stepsOf, testsOf, toTime } from '@secondkey/protocol';
import { Registry } from 'prom-client';
import { expect, it } from 'vitest';
import { carriedIn } from '../src/actions/carried.rules.ts';
import { cancel } from '../src/actions/close.rules.ts';
import { proposeJudged } from '../src/actions/direct.rules.ts';
import { report } from '../src/actions/outcome.rules.ts';
import { propose } from '../src/actions/propose.rules.ts';
import { createMetrics } from '../src/core/metrics.ts';
import { adoptAction } from '../src/restore/catch-up.rules.ts';
import { minute, nonce, scene } from './world.ts';

const id = `act_${'a'.repeat(32)}`;
const salt = 'b'.repeat(32);
const call = { tool: 'refund', args: { note: 'a-secret' }, context: {} };
const run = { by: 'agent', withinMs: minute, timeoutMs: minute, idempotentMs: null, keepResult: 'hash' };
const allowed = { verdict: 'allow', asks: [], run };
const limit = {
  ref: 'refund#budget',
  id: 'budget',
  verdict: 'block',
  ask: null,
  test: { kind: 'over', key: sha256('budget'), amount: '1', max: '5', windowMs: minute },
};
const terms = {
  barred: ['someone'],
  resource: sha256('order'),
  repeats: { key: sha256('call'), withinMs: minute },
  eraseAfterMs: minute,
  spotCheck: true,
  marks: [sha256('first')],
  history: [limit],
};

/** Proposes with a direct verdict and the agent's nonce, and gives what that wrote. */
function directly(s, changes) {
  const other = scene();
  const payloadHash = hashPayload({ id, salt, tenant: 'default', agent: 'agent', ...call });
  const evaluation = other.evaluation(other.open(), { ...changes, payloadHash });
  const { now, position, records } = s.world;
  const recheck = { evaluation, statement: 'verdict', time: toTime(now), position };
  const verdict = { salt, statement: 'verdict', evaluation, remembered: {}, recheck };
  const from = records.length;
  const proposal = propose(s.agent, id, call, { judged: verdict });
  const { state } = s.run(proposeJudged(s.agent, id, proposal, verdict, nonce));
  return { state, evaluation, records: records.slice(from) };
}

it('writes a proposal, its verdict and its grant as one revision, which holds the verdict once', () => {
  const s = scene();
  const { state, records } = directly(s, allowed);
  expect(records.map(({ statement }) => statement)).toEqual([state.grant]);
  expect(dataOf(records[0].body)).toMatchObject({ revision: 1, status: 'executing' });
  const [claims] = s.claimsOf(id);
  expect(stepsOf(claims)).toMatchObject([
    { status: 'proposed', position: state.created },
    { status: 'approved', evaluation: 'verdict', seal: state.seal },
    { status: 'executing', grant: { claim: sha256(nonce) }, position: s.world.position },
  ]);
  expect(claims).not.toHaveProperty('evaluation');
  expect(s.run(report(s.agent, id, { nonce, outcome: 'executed' })).action.revision).toBe(2);
});

it('takes a passed deadline and a late report in one revision', () => {
  const s = scene();
  directly(s, allowed);
  s.world.now += 2 * minute;
  s.run(report(s.agent, id, { nonce, outcome: 'executed' }));
  expect(s.claimsOf(id).slice(1)).toMatchObject([
    { revision: 2, status: 'executed', steps: [{ status: 'unknown', code: 'no_receipt' }] },
  ]);
});

it('signs a step though its command is then refused', () => {
  const s = scene();
  directly(s, { run });
  s.world.now += 120 * minute;
  s.run(cancel(s.agent, id));
  expect(s.claimsOf(id).map(({ status }) => status)).toEqual(['pending', 'expired']);
});

it('counts each status that a revision passes through', async () => {
  const s = scene();
  const registry = new Registry();
  const committed = createMetrics({ metrics: registry }).watch(s.world);
  directly(s, allowed);
  committed();
  const { values } = await registry.getSingleMetric('secondkey_actions_total').get();
  expect(values.filter(({ value }) => value > 0)).toEqual(
    ['proposed', 'approved', 'executing'].map((status) => ({ labels: { status }, value: 1 })),
  );
});

it('writes nothing of a withheld call, nor any hash that could give it away', () => {
  const s = scene();
  const { records } = directly(s, { ...terms, verdict: 'block', code: 'policy_rule', withheld: true });
  const written = JSON.stringify([records, s.world.actions.get(id)]);
  expect(records).toHaveLength(1);
  for (const secret of ['a-secret', salt]) expect(written).not.toContain(secret);
  for (const hash of [terms.resource, terms.repeats.key, limit.test.key])
    expect(records[0].body).not.toContain(hash);
});

it.each([{}, terms])('restores from that revision alone all that the verdict gave: %#', (changes) => {
  const s = scene();
  const { state, evaluation, records } = directly(s, { ...allowed, ...changes });
  const [{ body, statement }] = records;
  expect(JSON.parse(body).tests).toBe(testsOf(evaluation));

  const restored = scene();
  const last = { ...peekKind(statement, kinds.action), jws: statement };
  restored.run(adoptAction({ last, revisions: [last], snapshot: dataOf(body), verdict: carriedIn(body) }));
  expect(restored.world.actions.get(id)).toEqual(state);
  for (const kind of ['resources', 'allowances'])
    expect(restored.world[kind].values()).toEqual(s.world[kind].values());
});
