import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { consumerTests } from './consumer.ts';
import { type Evidence, verify } from './evidence.ts';
import { faultMsMin as forMs } from './faults.ts';
import { judge } from './judges.ts';
import { producerTests } from './producer.ts';
import { Rig } from './rig.ts';
import { runFaults } from './run.ts';

// The faults that last come first, so that they run beside the kills.
const faults = [
  { target: 'executor-1', kind: 'pause', forMs },
  { target: 'approval-2', kind: 'pause', forMs },
  { target: 'executor-2', kind: 'ahead', forMs },
  { target: 'executors', kind: 'lag', forMs },
  { target: 'minio', kind: 'kill' },
  { target: 'shop', kind: 'kill' },
  { target: 'policy-1', kind: 'kill' },
  { target: 'executor-2', kind: 'kill' },
  { target: 'kafka-2', kind: 'kill' },
  { target: 'audit-1', kind: 'kill' },
  { target: 'postgres', kind: 'kill' },
  { target: 'approval-1', kind: 'kill' },
];

let rig: Rig;
beforeAll(() => (rig = new Rig()).startServers(), 240_000);
afterAll(async () => {
  await rig.close();
  expect(existsSync(rig.dir)).toBe(false);
});

describe('a short fault run', () => {
  let evidence: Evidence;
  beforeAll(async () => {
    await rig.startServices();
    evidence = await runFaults(rig, { seed: 1, actions: 400, faults }, () => {});
  }, 480_000);

  test('keeps every promise', () => {
    expect(judge(evidence)).toEqual([]);
    expect(evidence.strikes).toHaveLength(faults.length);
    expect(evidence.calls.length).toBeGreaterThan(200);
  });

  test('lets a reply to a known address go unasked', () => {
    const sent = evidence.actions.filter(
      ({ tool, status }) => tool === 'send_reply' && status === 'executed',
    );
    expect(sent.map(({ votes }) => votes.length)).toContain(0);
  });

  const executed = ({ actions }) => actions.find(({ status }) => status === 'executed');
  const traceOf = ({ traces }, kind) =>
    traces.find((trace) => trace.kind === kind && trace.told.status !== 'blocked');
  const email = ({ calls }) => calls.find(({ path }) => path === '/emails');
  const remove = (list, isGone) => list.splice(list.findIndex(isGone), 1);
  const refundOf = (run, kind) => run.calls.find(({ args }) => args.orderId === traceOf(run, kind).name);

  test.each([
    [
      'a call after a revocation',
      /^No authority: the approval/,
      (run) => run.calls.push({ ...email(run), args: { orderId: `${traceOf(run, 'revoked').name}-0` } }),
    ],
    ['an email sent twice', /^Twice/, (run) => run.calls.push(email(run))],
    [
      'a proposal that made two actions',
      /^Twice/,
      (run) => run.actions.push({ ...executed(run), id: 'act_0' }),
    ],
    [
      'a rejected refund that was paid',
      /^No authority/,
      (run) => run.calls.push({ ...refundOf(run, 'approved'), args: traceOf(run, 'rejected').args }),
    ],
    [
      'a refund paid before its second vote',
      /^No authority/,
      (run) => (refundOf(run, 'two-person').at = traceOf(run, 'two-person').decidedAt - 1),
    ],
    [
      'an edit that was ignored',
      /^Other arguments/,
      (run) => (refundOf(run, 'edited').args = traceOf(run, 'edited').args),
    ],
    [
      'a reply that went unasked after a ticket and a record',
      /^No authority/,
      (run) => run.calls.push({ ...email(run), path: '/replies', args: traceOf(run, 'exposed').args, at: 0 }),
    ],
    [
      'a reply that went unasked to a stranger',
      /^No authority/,
      (run) => run.calls.push({ ...email(run), path: '/replies', args: traceOf(run, 'stranger').args }),
    ],
    [
      'a refund paid on facts that had moved',
      /^Other facts/,
      (run) => run.traces.forEach((trace) => delete trace.decidedAgainAt),
    ],
    ['a lost action', /^Lost: errand/, (run) => remove(run.actions, ({ id }) => id === run.traces[0].id)],
    ['a lost vote', /^Lost: the vote/, (run) => run.actions.forEach((action) => (action.votes = []))],
    ['a stuck action', /^Stuck/, (run) => Object.assign(executed(run), { status: 'approved', final: false })],
    [
      '`executed` without an effect',
      /^Untrue.*no such effect/,
      (run) => remove(run.calls, ({ key }) => key === executed(run).id),
    ],
    [
      'a failed job that is `executed`',
      /^Untrue.*its job failed/,
      (run) =>
        Object.assign(
          run.actions.find(({ args }) => args.fails),
          { status: 'executed', final: true },
        ),
    ],
    ['`failed` with an effect', /^Untrue.*had an effect/, (run) => (executed(run).status = 'failed')],
    ['`unknown` with an effect', /^Unsettled/, (run) => (executed(run).status = 'unknown')],
    ['an approved action that expired', /^Wrong end/, (run) => (executed(run).status = 'expired')],
    ['a revision missing from the log', /^Log.* 0 times/, (run) => run.logged.shift()],
    ['a revision logged twice', /^Log.* 2 times/, (run) => run.logged.push(run.logged[0])],
    ['a fault with no load', /^Idle/, (run) => (run.strikes[0].underWay = 0)],
  ])('would have failed on %s', (_what, problem, spoil) => {
    const run = structuredClone(evidence);
    spoil(run);
    expect(judge(run)).toContainEqual(expect.stringMatching(problem));
  });

  test('would have failed on a log that is shorter than its anchor', async () => {
    const file = join(rig.dir, 'export.jsonl');
    const lines = (await rig.cli('audit', 'export')).stdout.split('\n');
    await writeFile(file, `${lines.slice(0, 100).join('\n')}\n`);
    expect(judge({ ...evidence, verification: await verify(rig, file) })).toEqual([
      expect.stringMatching(/^Log: audit verify exited with 1/),
    ]);
  }, 120_000);
});

describe('the Kafka', { timeout: 180_000 }, () => {
  beforeEach(() => rig.ready('kafka-1', 'kafka-2', 'kafka-3'), 240_000);
  describe('consumer', () => consumerTests(() => rig));
  describe('producer', () => producerTests(() => rig));
});
