// The example workflow on the real n8n, imported as it is but for the gate's address, and called as a sub-workflow.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok, TestGate, until } from '../support/index.ts';
import { write } from './programs.ts';

const gate = new TestGate('dev');
const { shop } = gate;
const [approved, rejected] = ['approved', 'rejected'].map((id) => shop.addOrder({ id }));
let team;

async function n8n(...args) {
  const { SECONDKEY_N8N: folder, SECONDKEY_NODE_24: node } = process.env;
  const off = ['DIAGNOSTICS', 'VERSION_NOTIFICATIONS', 'TEMPLATES'].map((name) => [
    `N8N_${name}_ENABLED`,
    'false',
  ]);
  // That service publishes only in a running server.
  off.push(['N8N_USE_WORKFLOW_PUBLICATION_SERVICE', 'false']);
  const env = { ...Object.fromEntries(off), HOME: gate.dir, PATH: node + delimiter + process.env.PATH };
  const running = promisify(execFile)(join(folder, 'node_modules/.bin/n8n'), args, {
    env,
    maxBuffer: 2 ** 24,
  });
  // It prints its errors on standard output.
  return (await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

function callerFor(orderId) {
  const node = (name, type, typeVersion, parameters) => ({
    id: name,
    name,
    type: `n8n-nodes-base.${type}`,
    typeVersion,
    position: [0, 0],
    parameters,
  });
  const to = (name) => ({ main: [[{ node: name, type: 'main', index: 0 }]] });
  return {
    id: orderId,
    name: orderId,
    active: false,
    settings: { executionOrder: 'v1' },
    nodes: [
      node('Start', 'manualTrigger', 1, {}),
      node('Ticket', 'set', 3.4, {
        mode: 'raw',
        jsonOutput: JSON.stringify({ requestId: 'T-1 “é”', orderId, amount: 42 }),
      }),
      node('Refund', 'executeWorkflow', 1, { workflowId: 'secondkey-refund' }),
    ],
    connections: { Start: to('Ticket'), Ticket: to('Refund') },
  };
}

beforeAll(async () => {
  await gate.open();
  team = await gate.team();
  const example = readFileSync(join(import.meta.dirname, '../../examples/n8n-refund.json'), 'utf8');
  const data = { name: 'Authorization', value: `Bearer ${team.agent.token}` };
  const files = {
    credentials: [{ id: 'secondkey-agent', name: 'Secondkey agent', type: 'httpHeaderAuth', data }],
    workflow: [
      JSON.parse(example.replace('http://127.0.0.1:8700', gate.url)),
      ...[approved, rejected].map(callerFor),
    ],
  };
  for (const [kind, content] of Object.entries(files)) {
    write(join(gate.dir, `${kind}.json`), content);
    await n8n(`import:${kind}`, `--input=${join(gate.dir, `${kind}.json`)}`);
  }
  await n8n('publish:workflow', '--id=secondkey-refund');
}, 400_000);
afterAll(() => gate.close());

async function execute(orderId) {
  const printed = await n8n('execute', `--id=${orderId}`, '--rawOutput');
  const run = JSON.parse(printed.slice(printed.search(/^\{/m), printed.lastIndexOf('}') + 1));
  return run.data.resultData.runData.Refund[0].data.main[0][0].json;
}
const pending = () =>
  until('it is pending', async () => (await team.support.list('?status=pending')).items[0], 120_000);

test('an approval pays once, however often the workflow is run again', async () => {
  const [answer] = await Promise.all([
    execute(approved),
    pending().then((action) => ok(team.support.approve(action))),
  ]);
  expect(answer).toMatchObject({ status: 'executed', result: { amount: 42 } });
  expect(await execute(approved)).toEqual(answer);
  expect(shop.callsWith(approved)).toHaveLength(1);
});

test("a rejection gives the reviewer's words, and pays nothing", async () => {
  const [answer] = await Promise.all([
    execute(rejected),
    pending().then((action) => ok(team.support.reject(action, 'Offer a voucher'))),
  ]);
  expect(answer).toMatchObject({ status: 'rejected', message: expect.stringContaining('Offer a voucher') });
  expect(shop.callsWith(rejected)).toEqual([]);
});
