import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parsePolicy, undoCall } from '../src/index.ts';
import { payload, policyWith } from './support.ts';

const http = { method: 'POST', url: 'http://127.0.0.1/x' };
const jobOf = (job) => policyWith({ run: { http: { ...http, job } } }).tool('t').run.job;
const usual = jobOf({});
const stateOf = (body, status = 200, job = usual) => job.stateIn({ status, headers: {}, body }).state;

const bodies = {
  done: [
    { done: true, status: { code: 0 }, code: 'NO_ERROR' },
    { status: 'completed', result: { name: 'error-report.csv' } },
    { status: 'Succeeded', error: null, percentComplete: 100 },
    { job: { state: 'JOB_STATE_SUCCEEDED' } },
    { name: 'operations/1', done: true, response: { state: 'RUNNING' } },
    { properties: { provisioningState: 'Succeeded' } },
    { QueryExecution: { Status: { State: 'SUCCEEDED' } } },
    { TranscriptionJob: { TranscriptionJobStatus: 'COMPLETED' } },
    { Stacks: [{ StackStatus: 'CREATE_COMPLETE' }] },
    { status: 'completed', conclusion: 'success' },
    { status: 'success', data: { status: 'finished' } },
    { state: 'JobComplete', numberRecordsFailed: 0 },
    { status: 'done', errors: [], failOnError: true, message: '3 rows, 0 errors' },
    { status: 'done', history: [{ status: 'queued' }, { status: 'running' }] },
    { status: 'succeeded', result: { rows: 3, failed: 0 } },
    { status: 'Succeeded', result: { id: 'vm', status: 'active' } },
    { status: 'completed', previous_status: 'running', input: { state: 'pending' } },
    { status: 'completed', message: 'Ended without any errors, failed=0', progress: '1.0' },
    { status: 'completed', message: 'The plan was cancelled.', timeout: 30 },
    { status: 'succeeded', failover: true, options: { fail_fast: true } },
  ],
  broken: [
    { done: true, status: { code: 'FAILED' } },
    { done: true, status: ['failed'] },
    { finished: true, state: { type: 'CRASHED' } },
    { status: 'completed', status_text: 'Failed' },
    { status: 'completed', statusCode: 'FAILED' },
    { status: 'completed', result: { code: 'DECLINED' } },
    { job: { status: 'failed' } },
    { Status: 'Failed' },
    { done: true, status: 'failed' },
    { done: true, error: { code: 3 } },
    { error: 'insufficient funds' },
    { status: 'completed', conclusion: 'timed_out' },
    { status: { state: 'DONE', errorResult: { reason: 'invalid' } } },
    { Stacks: [{ StackStatus: 'UPDATE_ROLLBACK_COMPLETE' }] },
    { status: 'CompletedWithErrors' },
    { status: 'PartiallySucceeded' },
    { status: 'finished', exit_code: 1 },
    { status: 'done', success: false },
    { status: 'done', result: 'FAILURE' },
    { status: 'done', message: 'The transfer failed.' },
    { state: 'JobComplete', numberRecordsFailed: 2 },
    { status: 'done', items: [{ status: 'ok' }, { status: 'declined' }] },
    { status: 'completed', success: 0 },
    { finished: true, passed: 'no' },
    { status: 'completed', result: 'insufficient funds' },
    { status: 'completed', result: { type: 'error' } },
    { status: 'completed', message: 'Payment declined' },
    { status: 'finished', detail: 'timed out' },
    { status: 'completed', message: '1 sent, failed=05' },
    { status: 'completed', rolled_back: true },
    { status: 'completed', partial: true },
    { status: 'done', invalid_rows: 3 },
    { done: true, rc: 2 },
  ],
  running: [
    { status: 'success', state: { name: 'Running' } },
    { state: 'IN_PROGRESS' },
    { done: false },
    { name: 'projects/p/operations/1', metadata: {} },
    { status: 'success', data: { phase: 'Pending' } },
    { status: 'ok', progress: 40 },
    { status: 'running', errors: ['will retry'] },
    { status: 'success', message: 'Job queued' },
  ],
  unreadable: [
    null,
    '',
    'failed',
    '<html>Success</html>',
    {},
    [],
    true,
    { rows: 3 },
    { status: 'ok' },
    { status: 200 },
    { done: true, status: 'reticulating' },
    { status: 'not completed' },
    { status: 'success', data: { id: 1 } },
    { status: 'success', job: { state: 'active' } },
    { validation: { status: 'succeeded' } },
    { jobs: [{ status: 'succeeded' }, {}] },
  ],
};

it.each(Object.entries(bodies).flatMap(([state, all]) => all.map((body) => [body, state])))(
  'a job that answers %j is %s',
  (body, state) => expect(stateOf(body)).toBe(state),
);

it.each([
  [{}, 202, { status: 'succeeded' }, 'running'],
  [{}, 303, null, 'done'],
  [{}, 303, { id: 1, status: 'active' }, 'done'],
  [{}, 303, { error: 'no funds' }, 'broken'],
  [{ doneWhen: 'response.body.percent == 100' }, 200, { status: 'done' }, 'unreadable'],
  [{ doneWhen: 'response.body.percent == 100' }, 200, { percent: 100 }, 'done'],
  [{ failedWhen: "response.body.status == 'failed'" }, 200, { status: 'failed' }, 'failed'],
  [{ failedWhen: 'response.body.bad > 0' }, 200, { status: 'done' }, 'done'],
  [{ failedWhen: 'response.body.bad > 0' }, 200, { status: 'done', bad: '2' }, 'unreadable'],
])('with the job %j, %i %j is %s', (job, status, body, state) =>
  expect(stateOf(body, status, jobOf(job))).toBe(state),
);

it('never takes a job for done while a field at any depth, in any spelling, says that it failed', () => {
  const spelled = (...texts) => fc.mixedCase(fc.constantFrom(...texts));
  const failure = fc.oneof(
    fc.tuple(
      spelled('status', 'state', 'job_status', 'provisioningState', 'outcome', 'result'),
      spelled('failed', 'error', 'cancelled', 'canceled', 'timed-out', 'JOB_STATE_FAILED', 'aborted'),
    ),
    fc.tuple(
      spelled('error', 'errors', 'error_message', 'FailureReason'),
      fc.constantFrom('x', ['x'], { code: 3 }, 1),
    ),
    fc.tuple(spelled('success', 'ok'), fc.constant(false)),
  );
  const path = fc.array(fc.oneof(fc.constantFrom('job', 'data', 'response', 0), fc.string()), {
    maxLength: 4,
  });
  fc.assert(
    fc.property(fc.constantFrom(...bodies.done), failure, path, (success, [name, value], keys) => {
      const inner = keys.reduce((held, key) => (key === 0 ? [held] : { [key]: held }), { [name]: value });
      expect(stateOf({ ...success, ...(Array.isArray(inner) ? { parts: inner } : inner) })).not.toBe('done');
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it('takes no answer for done that has no word of success', () =>
  fc.assert(
    fc.property(
      fc.jsonValue(),
      (body) => /succe|complete|done|finished/i.test(JSON.stringify(body)) || stateOf(body) !== 'done',
    ),
    { seed: 1, numRuns: 500 },
  ));

it.each([
  [undefined, 202, {}, null, false],
  [undefined, 202, { location: '/1' }, null, true],
  [{}, 202, {}, null, true],
  [undefined, 201, { 'azure-asyncoperation': '/1' }, null, true],
  [undefined, 201, { location: '/1' }, { status: 'pending' }, false],
  [{}, 200, {}, { name: 'operations/1' }, true],
  [{}, 200, {}, { id: 1 }, false],
])('with the job %j, %i %j %j starts one: %s', (job, status, headers, body, starts) =>
  expect(jobOf(job).isStartedBy({ status, headers, body })).toBe(starts),
);

const policyOf = (t) =>
  parsePolicy(
    JSON.stringify({
      version: 1,
      tools: { t: { risk: 'write', run: { http }, ...t }, other: { risk: 'read', run: { http } } },
      defaults: { reviewers: ['support'] },
    }),
    'policy.yaml',
  );
const notJson = { fault: 'the answer is not JSON' };

it.each([
  ['size(result) > 0', [1], { value: true }],
  ['size(result) > 0', [], { value: false }],
  ['size(result) > 0', '<html>', notJson],
  ['size(result.body) > 0', { headers: {}, body: '<html>' }, notJson],
  ["result == 'paid'", 'paid', { value: true }],
  ['result.exists(each, each.id == 1)', [{ id: 1 }], { value: true }],
  ['result[result.key]', { key: 'secret' }, { fault: 'no such key at result[result.key]' }],
])('foundWhen: %s makes of %j %j', (foundWhen, result, found) => {
  const { check } = policyOf({ check: { tool: 'other', foundWhen } }).tool('t');
  expect(check.isFound(payload('t', {}), result)).toMatchObject(found);
});

it.each([
  ['result[0].id', [{ id: 7 }]],
  ['result', 7],
])('a rollback reads %s of %j', (id, result) =>
  expect(undoCall(policyOf({ undo: { tool: 'other', args: { id } } }), payload('t', {}), result)).toEqual({
    tool: 'other',
    args: { id: 7 },
  }),
);
