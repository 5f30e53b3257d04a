import { Backtest } from '@secondkey/backtest';
import { parsePolicy } from '@secondkey/policy-file';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readLine } from '../support/log.ts';
import { policyText } from './policy.ts';
import { syntheticLog } from './synthetic.ts';

const policy = parsePolicy(policyText(), 'policy.yaml');
const log = [...syntheticLog(300)].map((line) => ({ line, ...readLine(line).statement }));

function backtest(entries, windowBytes) {
  const run = new Backtest(policy, windowBytes);
  for (const { line } of entries) run.add(line);
  return run.finish();
}

/** As Kafka may: each subject stays in order, and each partition lags by its own number of entries. */
function delayed(lags) {
  const place = ({ subject }, index) => index + lags[Number.parseInt(subject.slice(-4), 16) % lags.length];
  return log
    .map((entry, index) => ({ ...entry, place: place(entry, index) }))
    .sort((one, other) => one.place - other.place);
}

it('changes nothing, however partitions lag within the window', () => {
  const inOrder = backtest(log);
  expect(inOrder).toMatchObject({ replayed: 300, changed: 0, notReplayed: {} });
  fc.assert(
    fc.property(fc.array(fc.nat(400), { minLength: 6, maxLength: 6 }), (lags) => {
      expect(backtest(delayed(lags), 250_000)).toEqual(inOrder);
    }),
    { seed: 1, numRuns: 5 },
  );
});

it('says so when a step comes too late for the window', () => {
  expect(backtest(delayed([0, 900, 0]), 20_000).outOfOrder).toBeGreaterThan(0);
});

it('changes nothing after calls that history rules counted have been erased', () => {
  const erased = (subject) => subject.startsWith('act_') && Number(subject.slice(4)) < 250;
  const report = backtest(
    log.map(({ line, subject }) => ({ line: erased(subject) ? { ...line, body: null } : line })),
  );
  expect(report.changed).toBe(0);
  expect(report.notReplayed.erased).toBeGreaterThan(100);
  expect(report.replayed + report.notReplayed.erased).toBe(300);
});
