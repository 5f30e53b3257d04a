import { parsePolicy } from '@secondkey/policy-file';
import { toTime } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { readAnswer } from '../src/answer.ts';
import { maySend, receiptFor, withAttempt } from '../src/rules.ts';

const now = Date.UTC(2030, 0, 1);
const hour = 3_600_000;
const fresh = { nonce: 'n', seal: { expiresAt: toTime(now + hour) }, attempts: [], answer: {} };

function conditionOf(failedWhen) {
  const http = { method: 'POST', url: 'http://127.0.0.1/x', failedWhen };
  const policy = { version: 1, tools: { t: { risk: 'read', run: { http } } } };
  return parsePolicy(JSON.stringify(policy), 'policy.yaml').tool('t').run.failedWhen;
}

function after(httpStatus, answer, idempotentMs, failedWhen = "response.body.status == 'failed'") {
  const exchange = { sent: true, httpStatus, headers: {}, error: null, result: null, truncated: false };
  const read = readAnswer({ ...exchange, ...answer }, conditionOf(failedWhen), now);
  return withAttempt(fresh, now, read, idempotentMs);
}

const advice = (value) => ({ headers: { 'stripe-should-retry': value } });
const fine = { status: 'succeeded' };

it.each([
  [200, { result: fine }, 'executed', false],
  [200, { result: fine, ...advice('true') }, 'executed', false],
  [200, { result: { status: 'failed' }, ...advice('true') }, 'failed', false],
  [200, { result: {} }, 'unknown', false],
  [200, { result: '<html>' }, 'unknown', false],
  [204, {}, 'unknown', false],
  [200, { result: fine, truncated: true, error: 'timeout' }, 'unknown', true],
  [200, { result: { status: 'failed' }, truncated: true, error: 'too_large' }, 'unknown', false],
  [400, { result: { error: { type: 'invalid_request_error' } } }, 'failed', false],
  [400, { result: { error: { type: 'idempotency_error' } } }, 'unknown', false],
  [400, advice('true'), 'failed', true],
  [409, { result: { error: { type: 'idempotency_error' } } }, 'failed', true],
  [429, {}, 'failed', true],
  [429, advice('false'), 'failed', false],
  [429, { headers: { 'retry-after': '9'.repeat(400) } }, 'failed', false],
  [500, { result: { status: 'failed' } }, 'unknown', true],
  [500, advice('false'), 'unknown', false],
  [500, { headers: { 'idempotent-replayed': 'true' } }, 'unknown', false],
  [500, { headers: { 'idempotent-replayed': 'true', 'stripe-should-retry': 'true' } }, 'unknown', true],
])('%i with %j stands at %s, and is sent again: %s', (status, answer, outcome, again) => {
  const [idempotent, once] = [after(status, answer, hour), after(status, answer, null)];
  expect([receiptFor(idempotent).outcome, maySend(idempotent, now)]).toEqual([outcome, again]);
  expect([receiptFor(once).outcome, maySend(once, now)]).toEqual([outcome, false]);
});

it.each([
  ['response.status == 202', 202, null, 'failed'],
  ['response.status in [202, 207]', 207, null, 'failed'],
  ['response.status >= 202', 200, null, 'executed'],
  ['has(response.body.error)', 200, {}, 'executed'],
  ['has(response.body.error)', 200, '<html>', 'unknown'],
  ['has(response.body.error)', 204, null, 'executed'],
  ["response.body != 'OK'", 200, 'OK', 'executed'],
])('%s makes %i with %j %s', (failedWhen, status, result, outcome) => {
  expect(receiptFor(after(status, { result }, hour, failedWhen)).outcome).toBe(outcome);
});

it.each([
  ['3', 3000],
  ['0.5', 500],
  [new Date(now + 7000).toUTCString(), 7000],
  [new Date(now - 7000).toUTCString(), 0],
  [['1', '2'], 2000],
  ['soon', 0],
  ['-1', 0],
])('Retry-After: %s asks for %i ms', (header, waitMs) => {
  const { attempts } = after(503, { headers: { 'retry-after': header } }, hour);
  expect(attempts[0].notBefore).toBe(now + waitMs);
});
