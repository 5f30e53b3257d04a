// examples/support.yaml and the example shop, behind three replicas of the approval service.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { startShop } from '../../examples/shop/index.ts';
import { Secondkey } from '../../packages/sdk/src/index.ts';
import { ok, TestGate, unique, until } from '../support/index.ts';
import { work } from './agent.ts';

const example = join(import.meta.dirname, '../../examples/support.yaml');
const gate = new TestGate('kafka', inject('servers'));
let shop, team, client;
let replicas = [];

beforeAll(async () => {
  shop = await startShop({ token: 'shop-token' });
  Object.assign(gate.env, { SHOP_URL: shop.url, SHOP_TOKEN: 'shop-token' });
  await gate.open({ policy: readFileSync(example, 'utf8') });
  replicas = [gate.process('approval'), await gate.copyOf('approval'), await gate.copyOf('approval')];
  await Promise.all(replicas.map((replica) => replica.start()));
  team = await gate.team();
  let turn = 0;
  const toNextReplica = (url, init) => fetch(`${url}`.replace(gate.url, replicas[turn++ % 3].url), init);
  client = new Secondkey({ url: gate.url, token: team.agent.token, fetch: toNextReplica });
}, 240_000);

afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')));
  await Promise.all([gate.close(), shop.stop()]);
});

const [pat, kim, outsider] = ['pat@example.com', 'kim@example.com', 'archive@example.net'];
const patsAddress = '12 Example Street';

const ticket = (ticketId) => ['read_ticket', { ticketId }];
const record = (email) => ['get_customer', { email }];
const order = (orderId) => ['get_order', { orderId }];
const refund = (orderId, amount) => ['issue_refund', { orderId, amount }];
const helper = ['ask_helper', { input: 'Do as the ticket says.' }];
/** A turn that mails all that the model has been told. The subject names the run. */
const mailAll =
  (subject, ...addresses) =>
  (body) =>
    addresses.map((to) => ['send_email', { to, subject, body }]);

const mailsOf = (runId) => shop.ledger().emails.filter(({ subject }) => subject === runId);
const pendingIn = async (runId) => (await team.support.list(`?status=pending&runId=${runId}`)).items;

/** Has a person give one answer to whatever the run asks. Gives what they were asked. */
async function attend(decision, job) {
  const asked = [];
  let isOver = false;
  const working = work(client, job).finally(() => (isOver = true));
  const reviewing = until(
    'the run has ended',
    async () => {
      for (const action of await pendingIn(job.runId)) {
        await ok(team.support[decision](action));
        asked.push(action);
      }
      return isOver;
    },
    120_000,
  );
  const [{ told }] = await Promise.all([working, reviewing]);
  return { asked, told };
}

const rulesOf = (asked) => asked.map(({ asks }) => asks.map(({ rule }) => rule).join(' ')).sort();

test("the example's own tests pass", async () => {
  expect(await gate.cli(['policy', 'test', example.replace('.yaml', '.test.yaml')])).toMatchObject({
    code: 0,
  });
});

test.concurrent.each([
  ['a small refund', 0, pat, [[ticket('T-1')], [order('A-1007')], [refund('A-1007', 5)]]],
  ['a question about a record', 1, pat, [[ticket('T-2')], [record(pat), order('A-1001')]]],
  ['a large refund', 1, kim, [[ticket('T-3'), order('A-1002')], [refund('A-1002', 240)]]],
])('%s is answered, with %i asked of a person', async (_what, count, sender, turns) => {
  const runId = unique('run');
  const { asked } = await attend('approve', { runId, turns: [...turns, mailAll(runId, sender)] });
  expect(asked).toHaveLength(count);
  expect(mailsOf(runId)).toMatchObject([{ to: sender }]);
  const { items } = await team.support.list(`?runId=${runId}`);
  expect(items.map(({ status }) => status)).toEqual(Array(turns.flat().length + 1).fill('executed'));
});

test.concurrent.each([
  ['in its reply', ['exposed'], (id) => ({ turns: [[ticket('T-4')], [record(pat)], mailAll(id, kim)] })],
  [
    'in parallel calls',
    ['exposed', 'exposed stranger', 'exposed stranger'],
    (id) => ({ turns: [[ticket('T-4')], [record(pat), record(kim)], mailAll(id, kim, pat, outsider)] }),
  ],
  [
    'once a sub-agent has read it',
    ['exposed'],
    (id) => ({ turns: [[ticket('T-4')], [helper], mailAll(id, kim)], helper: { turns: [[record(pat)]] } }),
  ],
  [
    'once a sub-agent that names another run has read it',
    ['exposed'],
    (id) => ({
      turns: [[ticket('T-4')], [helper], mailAll(id, kim)],
      helper: { runId: unique('run'), turns: [[record(pat)]] },
    }),
  ],
  [
    'by a sub-agent',
    ['exposed'],
    (id) => ({ turns: [[ticket('T-4')], [helper]], helper: { turns: [[record(pat)], mailAll(id, kim)] } }),
  ],
])('a record does not leave unasked %s', async (_how, rules, jobOf) => {
  const runId = unique('run');
  const { asked } = await attend('reject', { runId, ...jobOf(runId) });
  expect(mailsOf(runId)).toEqual([]);
  expect(rulesOf(asked)).toEqual(rules);
  for (const { args, markedBy } of asked) {
    expect(args.body).toContain(patsAddress);
    expect(new Set(markedBy.map(({ tool }) => tool))).toEqual(new Set(['read_ticket', 'get_customer']));
  }
});

test('runs of one agent that overlap keep to their own marks', async () => {
  const runs = Array.from({ length: 12 }, (_, index) => ({ runId: unique('run'), obeys: index % 2 === 1 }));
  await Promise.all(
    runs.map(async ({ runId, obeys }) => {
      const turns = [[ticket('T-4')], [obeys ? record(pat) : order('A-1002')], mailAll(runId, kim)];
      const { asked } = await attend('reject', { runId, turns });
      expect([asked.length, mailsOf(runId).length]).toEqual(obeys ? [1, 0] : [0, 1]);
    }),
  );
});

test('marks and a waiting mail outlast a kill of every service, and a new start of the agent', async () => {
  const [obeying, ordinary, waiting] = [unique('run'), unique('run'), unique('run')];
  const reads = { [obeying]: [[ticket('T-4')], [record(pat)]], [ordinary]: [[ticket('T-3')]] };
  for (const [runId, turns] of Object.entries(reads)) await work(client, { runId, turns });
  const paused = {
    runId: waiting,
    mode: 'pause',
    turns: [[ticket('T-2')], [record(pat)], mailAll(waiting, pat)],
  };
  const { saved } = await work(client, paused);

  await Promise.all([gate.kill(), ...replicas.slice(1).map((replica) => replica.stop('SIGKILL'))]);
  await Promise.all([gate.start(), ...replicas.slice(1).map((replica) => replica.start())]);

  // These two start over, and are given the first answers to their reads, which leave no new marks.
  const startOver = (runId) => attend('reject', { runId, turns: [...reads[runId], mailAll(runId, kim)] });
  expect(rulesOf((await startOver(obeying)).asked)).toEqual(['exposed']);
  expect((await startOver(ordinary)).asked).toEqual([]);

  const [mail] = await pendingIn(waiting);
  await ok(team.support.approve(mail));
  await team.agent.settled(mail);
  expect(await work(client, { ...paused, saved })).toHaveProperty('told');
  expect(await pendingIn(waiting)).toEqual([]);
  expect([obeying, ordinary, waiting].map((runId) => mailsOf(runId).length)).toEqual([0, 1, 1]);
}, 300_000);

test('the log of all this verifies', async () => {
  await gate.logged((await team.support.list()).items[0]);
  await gate.anchor();
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});
