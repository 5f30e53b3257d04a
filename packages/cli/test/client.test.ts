import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { hashPayload } from '@secondkey/protocol';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { cli, tempDir } from './cli.ts';

const payload = {
  id: `act_${'1'.repeat(32)}`,
  salt: 's',
  tenant: 'default',
  agent: 'support-agent',
  tool: 'issue_refund',
  args: { amount: 400 },
  context: {},
};
const unset =
  'code summary verdict reason policyVersion toolHash runBy recheck result receipt closedBy irreversible spotCheck edit supersedes supersededBy undoes undoneBy trace erasedAt expiresAt';
const honest = {
  ...payload,
  ...Object.fromEntries(unset.split(' ').map((name) => [name, null])),
  ...Object.fromEntries(
    ['rules', 'asks', 'seats', 'escalatedTo', 'votes', 'timeline'].map((name) => [name, []]),
  ),
  revision: 2,
  status: 'pending',
  final: false,
  undoable: false,
  message: '',
  facts: {},
  payloadHash: hashPayload(payload),
  createdAt: '2026-01-01T00:00:00.000Z',
  updatedAt: '2026-01-01T00:00:00.000Z',
};

// Stands in for a gate, or a proxy before it, that can be made to lie.
let served;
let requests;
const server = createServer(({ method, headers }, response) => {
  requests.push([method, headers.authorization]);
  response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify(Array.isArray(served) ? served.shift() : served));
});
const cwd = tempDir();
let env;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  env = { SECONDKEY_URL: `http://127.0.0.1:${server.address().port}`, SECONDKEY_TOKEN: 'from-env' };
});
beforeEach(() => {
  [served, requests] = [honest, []];
});
afterAll(() => server.close());

test('a vote is cast only when the hash is that of the arguments shown', async () => {
  const approve = () => cli(['actions', 'approve', payload.id], { cwd, env });
  expect((await approve()).code).toBe(0);
  served = { ...honest, args: { amount: 4 } };
  expect(await approve()).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('does not match'),
  });
  expect(requests.map(([method]) => method)).toEqual(['GET', 'POST', 'GET']);
});

test('whoever approves is told that the call is asked again', async () => {
  const approved = { ...honest, status: 'approved', runBy: 'executor', facts: { order: { paid: 5 } } };
  const moved = [{ fact: 'order.paid', seen: 5, now: 4 }];
  const supersededBy = `act_${'2'.repeat(32)}`;
  const recheck = { verdict: 'ask', reason: '', rules: [], facts: {}, policyVersion: honest.payloadHash };
  served = [
    honest,
    approved,
    { ...approved, status: 'superseded', code: 'asked_again', moved, recheck, supersededBy },
  ];
  const { stdout } = await cli(['actions', 'approve', payload.id], { cwd, env });
  expect(stdout).toContain('order.paid from 5 to 4');
  expect(stdout).toContain(`secondkey actions show ${supersededBy}`);
});

test('--token beats the environment, which beats a dotenv file as Windows saves it', async () => {
  writeFileSync(
    join(cwd, 'saved.env'),
    `\uFEFFSECONDKEY_URL=${env.SECONDKEY_URL}/\r\nSECONDKEY_TOKEN="from-file"\r\n`,
  );
  const show = ['--dotenv', 'saved.env', 'actions', 'show', payload.id];
  await cli(show, { cwd });
  await cli(show, { cwd, env });
  await cli([...show, '--token', 'from-option'], { cwd, env });
  expect(requests.map(([, bearer]) => bearer)).toEqual([
    'Bearer from-file',
    'Bearer from-env',
    'Bearer from-option',
  ]);
});

test.each([
  [['actions', 'list', '--token', ''], '--token is empty'],
  [['actions', 'list', '--dotenv', 'missing.env'], 'Cannot read missing.env'],
  [['actions', 'show', '..'], 'is not an id'],
  [['actions', 'propose', 'pay', '--args', '{"amount":1,"amount":900}'], 'duplicate'],
  [['actions', 'propose', 'pay', '--args', '[]'], 'expected a JSON object'],
  [['principals', 'update', 'someone', '--keys', '{"d":"secret"}'], 'private key'],
  [['halt'], 'Nothing was halted'],
  [['dev', '--port', '87OO'], 'whole number'],
  [['dev', '--policy', 'missing.yaml'], 'no policy file missing.yaml'],
  [['serve', 'policy'], 'SECONDKEY_KAFKA_BROKERS'],
  [['setup'], 'SECONDKEY_DATABASE_URL: not set'],
])('%j is refused in one line, and nothing is sent', async (args, cause) => {
  const { code, stderr } = await cli(args, { cwd, env });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(cause);
  expect({ code, requests }).toEqual({ code: 2, requests: [] });
});
