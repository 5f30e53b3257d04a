import { isOutage } from '@secondkey/async';
import { expect, it } from 'vitest';
import { createLog } from '../src/log.ts';

const believed = { record: { body: '' }, statement: {} };
const refusing = (code) => () => Promise.reject(Object.assign(new Error('from Postgres'), { code }));

it.each([
  ['has lost its head', true, async () => []],
  ['has entries beyond its head', true, refusing('23505')],
  ['cannot store a value', false, refusing('22021')],
])('a record waits for a log that %s: %s', async (_what, waits, query) => {
  const log = createLog({ transaction: (work) => work({ query }) });
  expect(await log.append(believed).catch(isOutage)).toBe(waits);
});
