// The manual's recipe, as a Workflow on workerd. Only its pause is shortened.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok, TestGate, until } from '../support/index.ts';
import { installed } from './programs.ts';

const root = join(import.meta.dirname, '../..');
const [, recipe] = /```ts\n(.*?)```/s.exec(
  readFileSync(join(root, 'docs/integrations/cloudflare-agents.md'), 'utf8'),
);
const driver = `
  export default {
    async fetch(request, { REFUND }) {
      const { id, params, restart } = await request.json();
      const instance = await (params ? REFUND.create({ id, params }) : REFUND.get(id));
      if (restart) await instance.restart();
      return Response.json(await instance.status());
    },
  };`;

const gate = new TestGate('dev');
const { shop } = gate;
const proposals = [];
let team, worker;

beforeAll(async () => {
  await gate.open();
  team = await gate.team();
  const { outputFiles } = await build({
    stdin: { contents: recipe.replace("'10 minutes'", "'3 seconds'") + driver, loader: 'ts' },
    alias: { 'secondkey-sdk': join(root, 'packages/sdk/src/index.ts') },
    external: ['cloudflare:workers'],
    bundle: true,
    format: 'esm',
    write: false,
  });
  const { Miniflare, fetch: send } = createRequire(import.meta.url)(installed('miniflare'));
  worker = new Miniflare({
    cf: false,
    modules: true,
    script: outputFiles[0].text,
    compatibilityDate: '2026-04-01',
    bindings: { SECONDKEY_URL: gate.url, SECONDKEY_TOKEN: team.agent.token },
    workflows: { REFUND: { name: 'refund', className: 'RefundWorkflow' } },
    async outboundService(request) {
      if (request.method === 'POST') proposals.push(await request.clone().text());
      return send(request);
    },
  });
});
afterAll(async () => {
  await worker?.dispose();
  await gate.close();
});

const ask = async (body) =>
  (await worker.dispatchFetch('http://localhost', { method: 'POST', body: JSON.stringify(body) })).json();
const outputOf = (id) => until('the workflow has ended', async () => (await ask({ id })).output, 60_000);
const proposed = (id) => proposals.filter((body) => body.includes(id)).length;

async function start() {
  const id = shop.addOrder();
  await ask({ id, params: { orderId: id, amount: 42 } });
  const isOurs = ({ args }) => args.orderId === id;
  return [
    id,
    await until('it is pending', async () => (await team.support.list('?status=pending')).items.find(isOurs)),
  ];
}

test('an approval after the workflow has slept pays once', async () => {
  const [id, action] = await start();
  await until('a second round has begun', () => proposed(id) > 1, 60_000);
  await ok(team.support.approve(action));
  expect([(await outputOf(id)).status, shop.callsWith(id).length]).toEqual(['executed', 1]);
});

test("a rejection gives the reviewer's words, and pays nothing", async () => {
  const [id, action] = await start();
  await ok(team.support.reject(action, 'Offer a voucher'));
  expect(await outputOf(id)).toEqual({
    status: 'rejected',
    message: expect.stringContaining('Offer a voucher'),
  });
  expect(shop.callsWith(id)).toEqual([]);
});

test('a workflow that is run again from its start pays once', async () => {
  const [id, action] = await start();
  await ok(team.support.approve(action));
  await outputOf(id);
  const before = proposed(id);
  await ask({ id, restart: true });
  await until('it has proposed again', () => proposed(id) > before);
  expect([(await outputOf(id)).status, shop.callsWith(id).length]).toEqual(['executed', 1]);
});
