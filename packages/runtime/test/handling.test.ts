import { asOutage } from '@secondkey/async';
import { ConfigError } from '@secondkey/config';
import { Registry } from 'prom-client';
import { expect, test, vi } from 'vitest';
import { markingOutages } from '../src/database/outages.ts';
import { handleOrGiveUp } from '../src/handling.ts';
import { Problem } from '../src/http/problem.ts';

const record = { key: 'k', body: 'secret', statement: '' };
const failing = (error) => () => Promise.reject(error);
const databaseThat = (fail) => markingOutages({ query: fail, transaction: fail });
const coded = (code) => Object.assign(new Error('from Postgres'), { code });

/** Handles a record with a handler whose first eight tries fail, which is one more than a record gets. */
async function handling(fail, stopping = new AbortController().signal) {
  const [log, metrics, onGivenUp] = [{ warn() {}, error: vi.fn() }, new Registry(), vi.fn()];
  const lifecycle = { stopping, closed: new AbortController().signal };
  let tries = 0;
  const handle = async () => (++tries <= 8 ? fail() : undefined);
  await handleOrGiveUp(
    { service: 'audit', topic: 'decisions', log, metrics, lifecycle },
    handle,
    onGivenUp,
  )(record);
  return { tries, log, onGivenUp, scraped: await metrics.metrics() };
}

test.concurrent.each([
  ['a bug', failing(new TypeError('undefined is not a function'))],
  ['a value that the database refuses', () => databaseThat(failing(coded('22P05'))).query('')],
  [
    'a bug in a transaction',
    () => markingOutages({ transaction: (work) => work({}) }).transaction(failing(new Error())),
  ],
])(
  'a record that meets %s is given up and reported',
  async (_what, fail) => {
    const { tries, log, onGivenUp, scraped } = await handling(fail);
    expect([tries, onGivenUp.mock.calls]).toEqual([7, [[record]]]);
    expect(log.error.mock.lastCall[1]).toBe('gave up a record from decisions');
    expect(JSON.stringify(log.error.mock.calls)).not.toContain(record.body);
    expect(scraped).toContain('secondkey_records_given_up_total{service="audit",topic="decisions"} 1');
  },
  30_000,
);

test.concurrent.each(
  [
    ['a lost connection', () => databaseThat(failing(new Error('Connection terminated'))).query('')],
    ['a full disk', () => databaseThat(failing(coded('53100'))).query('')],
    ['a commit that fails', () => databaseThat(failing(new Error('timeout'))).transaction(async () => {})],
    ['a 503', failing(new Problem(503, 'unavailable', 'The bucket is down.'))],
    ['a key that is not trusted yet', failing(new ConfigError('untrusted'))],
    ['an outage inside another error', failing(new Error('no', { cause: asOutage(new Error('down')) }))],
    ['any fault at shutdown', failing(new Error('stopping')), AbortSignal.abort()],
  ].map(([what, fail, stopping]) => [what, { fail, stopping }]),
)(
  '%s is waited out',
  async (_what, { fail, stopping }) => {
    const { tries, onGivenUp } = await handling(fail, stopping);
    expect([tries, onGivenUp.mock.calls]).toEqual([9, []]);
  },
  30_000,
);
