import { setTimeout } from 'node:timers/promises';
import { logSize, withPostgres } from '../support/index.ts';

const lookEveryMs = 10;
/** Longer than the audit service waits for a fetch to fill. */
const quietMs = 250;
const patienceMs = 120_000;

async function areOutboxesEmpty({ databaseUrl }) {
  const waiting = 'SELECT 1 FROM approval.outbox UNION ALL SELECT 1 FROM executor.outbox LIMIT 1';
  return (await withPostgres(databaseUrl, (sql) => sql(waiting))).length === 0;
}

/** A record is in an outbox or on a topic until it has been logged, and handling one can make another. */
async function isNothingOnItsWay(gate) {
  if (!(await areOutboxesEmpty(gate))) return false;
  if (gate.way !== 'kafka') return true;
  await gate.topics.drained();
  return areOutboxesEmpty(gate);
}

/**
 * When the log was first seen with every entry of the work so far, by `performance.now()`. To prove that no
 * more are coming takes a second or so, which is not counted.
 */
export async function loggedAt(gate) {
  const deadline = performance.now() + patienceMs;
  let seen = { size: -1, at: 0 };
  let isProven = false;
  while (performance.now() < deadline) {
    const size = await logSize(gate.root);
    if (size !== seen.size) seen = { size, at: performance.now() };
    else if (isProven) return seen.at;
    isProven = performance.now() - seen.at > quietMs && (await isNothingOnItsWay(gate));
    await setTimeout(lookEveryMs);
  }
  throw new Error('The audit log did not catch up');
}
