import { once } from 'node:events';
import { copyFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { connect, createServer as createRelay } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { Daemon, freePort, TestGate, testPolicy, unique, until } from '../support/index.ts';
import { scrape, times } from './support.ts';

const servers = inject('servers');
const clocks = await mkdtemp(join(tmpdir(), 'secondkey-clocks-'));

/** The gate reaches the bucket through this, so that it can be cut off. */
let bucket = 'up';
const relay = createRelay((client) => {
  if (bucket === 'down') return client.resetAndDestroy();
  if (bucket === 'silent') return client.on('error', () => {}).unref();
  const { hostname: host, port } = new URL(servers.SECONDKEY_S3_ENDPOINT);
  pipeline(client, connect({ host, port }), client, () => {});
});
await once(relay.listen(0, '127.0.0.1').unref(), 'listening');

const gate = new TestGate('kafka', {
  ...servers,
  SECONDKEY_S3_ENDPOINT: `http://127.0.0.1:${relay.address().port}`,
});
const { shop } = gate;
Object.assign(gate.env, {
  NODE_OPTIONS: `--import ${new URL('../faults/clock.js', import.meta.url)}`,
  CLOCKS: clocks,
  SECONDKEY_FACTS_WAIT: '15s',
});

beforeAll(() => gate.open());
afterAll(() => gate.close().then(() => rm(clocks, { recursive: true })));

/** Proposes a call that policy allows, and gives it once it is approved. */
async function approvedNote(agent) {
  const text = unique('note');
  const { body } = await agent.submit({ tool: 'save_note', args: { text } });
  await until('it is approved', async () => (await agent.read(body)).status !== 'proposed');
  return { action: body, text };
}

describe('a clock that is off', () => {
  const readiness = async (service) => {
    const response = await fetch(`${gate.process(service).url}/readyz`);
    return { status: response.status, text: await response.text() };
  };

  it.each([
    ['executor', 20, 'executor', 'ahead of', 'approval', 503],
    ['executor', -20, 'executor', 'behind', 'approval', 503],
    ['policy', 20, 'approval', 'behind', 'policy', 200],
    ['policy', -20, 'approval', 'ahead of', 'policy', 200],
  ])('on the %s service by %d s is named, and the call runs once it is mended', async (...row) => {
    const [wrong, seconds, asker, direction, peer, status] = row;
    const { agent } = await gate.team();
    const file = join(clocks, new URL(gate.process(wrong).url).port);
    await writeFile(file, `${seconds * 1000}`);
    onTestFinished(() => rm(file, { force: true }));

    const named = new RegExp(`The ${asker} service's clock is (19|20) s ${direction} the ${peer} service's`);
    await until('/readyz names the clock', async () => named.test((await readiness(asker)).text));
    expect((await readiness(asker)).status).toBe(status);
    const skew = `clock_skew_seconds{service="${asker}",peer="${peer}"}`;
    await until('the metric shows it', async () => Math.abs((await scrape(gate)).value(skew)) > 18);

    const { action, text } = await approvedNote(agent);
    await until('the log names the clock', () => named.test(gate.process(asker).log));
    expect(await agent.read(action, '?wait=2')).toMatchObject({ status: 'approved', revision: 2 });
    expect(shop.callsWith(text)).toEqual([]);

    await rm(file);
    expect(await agent.settled(action)).toMatchObject({ status: 'executed', revision: 4 });
    expect(shop.callsWith(text)).toHaveLength(1);
    await until('all is well', async () => (await readiness(asker)).text === '{"status":"ready"}');
  });

  it.each([
    ['executor', 20],
    ['executor', -3600],
    ['policy', 20],
  ])('on the %s service (by %d s) is named by a call that expires', async (wrong, seconds) => {
    await gate.setPolicy(({ tools }) => (tools.brief_note = { ...tools.save_note, runWithin: '5s' }));
    const { agent } = await gate.team();
    const file = join(clocks, new URL(gate.process(wrong).url).port);
    const asker = wrong === 'executor' ? wrong : 'approval';
    const isNamed = async () => (await readiness(asker)).text.includes('clock');
    await writeFile(file, `${seconds * 1000}`);
    onTestFinished(() => rm(file).then(() => until('all is well', async () => !(await isNamed()))));
    await until('/readyz names the clock', isNamed);

    expect(await agent.settled(await agent.propose('brief_note', {}))).toMatchObject({
      status: 'expired',
      message: expect.stringContaining(
        `the clocks of the ${wrong} and approval services were over 5 s apart`,
      ),
    });
  });
});

describe("an executor whose policy is not the policy service's", () => {
  const file = () => join(gate.dir, 'executor.yaml');
  const catchUp = () => copyFile(gate.env.SECONDKEY_POLICY, file());
  const timeout = (value) => (policy) => (policy.tools.save_note.run.http.timeout = value);
  let executor;

  beforeAll(async () => {
    await catchUp();
    await gate.stop('executor');
    const env = { ...gate.env, SECONDKEY_POLICY: file() };
    executor = new Daemon(['serve', 'executor'], env, gate.dir, await freePort());
    await executor.start();
  });
  afterAll(() => executor.stop().then(() => gate.start()));

  async function waitingNote() {
    const { agent } = await gate.team();
    const { action, text } = await approvedNote(agent);
    await until('the log says why it waits', () =>
      new RegExp(`${action.id}.*policy file defines its tool differently`).test(executor.log),
    );
    expect(await agent.read(action, '?wait=3')).toMatchObject({ status: 'approved', revision: 2 });
    return { agent, action, text };
  }

  it('runs the call once its own file has caught up', async () => {
    await gate.setPolicy(timeout('31s'));
    const { agent, action, text } = await waitingNote();
    await catchUp();
    expect(await agent.settled(action)).toMatchObject({ status: 'executed', revision: 4 });
    expect(shop.callsWith(text)).toHaveLength(1);
  });

  it('waits when it has the change first, and the call is judged again once the old tool is gone', async () => {
    const versions = () => executor.log.split('policy in force').length;
    const before = versions();
    await writeFile(file(), testPolicy('early', timeout('32s')));
    await until('it has the new file', () => versions() > before);
    const { agent, action, text } = await waitingNote();
    await gate.setPolicy(timeout('32s'));
    const ended = await agent.settled(action);
    expect(ended).toMatchObject({ status: 'superseded', code: 'asked_again' });
    expect((await agent.settled({ ...ended, id: ended.supersededBy })).status).toBe('executed');
    expect(shop.callsWith(text)).toHaveLength(1);
  });

  it('waits no longer than runWithin', async () => {
    await gate.setPolicy(({ tools }) => (tools.new_note = { ...tools.save_note, runWithin: '5s' }));
    const { agent } = await gate.team();
    expect(await agent.settled(await agent.propose('new_note', {}))).toMatchObject({
      status: 'expired',
      message: expect.stringContaining("because the executor's policy file"),
    });
  });
});

// This and the bucket mostly wait, and need nothing of each other.
describe.concurrent('a facts source', () => {
  let status = 200;
  let asked = 0;
  const source = createServer((_request, response) => {
    asked++;
    response.writeHead(status).end('{}');
  });
  const propose = async (agent) => (await agent.submit({ tool: 'checked_note', args: {} })).body;

  beforeAll(async () => {
    await once(source.listen(0, '127.0.0.1').unref(), 'listening');
    const facts = { it: { url: `http://127.0.0.1:${source.address().port}/` } };
    await gate.setPolicy(({ tools }) => (tools.checked_note = { ...tools.save_note, facts }));
  });

  it.sequential('that is down for a while delays its own calls and no other', async () => {
    const { agent } = await gate.team();
    [status, asked] = [503, 0];
    const waiting = await Promise.all(times(10, () => propose(agent)));
    await until('each has been tried for over a second', () => asked >= 50);
    expect((await agent.propose('save_note', {})).status).toBe('executed');
    status = 200;
    for (const action of waiting) expect((await agent.settled(action)).status).toBe('executed');
  });

  it.sequential('that is down at the claim delays the call', async () => {
    const { agent, admin } = await gate.team();
    const resume = await admin.halt();
    const action = await propose(agent);
    await until('it is approved', async () => (await agent.read(action)).status === 'approved');
    [status, asked] = [503, 0];
    await resume();
    await until('it has been tried again and again', () => asked >= 7);
    status = 200;
    expect((await agent.settled(action)).status).toBe('executed');
  });

  it.sequential.each([
    [503, 'its source answered 503, and it was tried for 15 s'],
    [403, 'its source answered 403'],
  ])('that keeps answering %d blocks the call, with the reason', async (answer, cause) => {
    const { agent } = await gate.team();
    status = answer;
    expect(await agent.settled(await propose(agent))).toMatchObject({
      code: 'facts_unavailable',
      reason: `the fact it could not be read: ${cause}`,
    });
  });

  it.sequential('that asks for a wait over one item of 100 gets it', async () => {
    const asks = [];
    const items = createServer(({ url }, response) => {
      const isBusy = url === '/50' && !asks.some((ask) => ask.url === url);
      asks.push({ url, at: Date.now() });
      response.writeHead(isBusy ? 503 : 200, { 'retry-after': '3' }).end('{}');
    });
    await once(items.listen(0, '127.0.0.1').unref(), 'listening');
    const url = `http://127.0.0.1:${items.address().port}/{id}`;
    const facts = { items: { each: 'args.ids', with: { id: 'item' }, url } };
    const args = { type: 'object', properties: { ids: { type: 'array' } } };
    await gate.setPolicy(({ tools }) => (tools.listed_note = { ...tools.save_note, args, facts }));
    const { agent } = await gate.team();
    const ids = Array.from({ length: 100 }, (_, index) => `${index}`);
    const { body } = await agent.submit({ tool: 'listed_note', args: { ids } });
    expect((await agent.settled(body)).status).toBe('executed');
    // The reading that failed, the verdict's and the recheck's.
    expect(asks).toHaveLength(300);
    expect(asks[100].at - asks.find((ask) => ask.url === '/50').at).toBeGreaterThanOrEqual(3000);
  });
});

describe.concurrent('a bucket', () => {
  it.sequential.each(['down', 'silent'])(
    'that is %s is named by every request that needs it',
    async (state) => {
      const { agent, admin } = await gate.team();
      const action = await agent.propose('save_note', {});
      await gate.logged(action);
      bucket = state;
      const replies = await Promise.all([
        gate.root.send('POST', '/v1/audit/anchors'),
        gate.root.send('GET', '/v1/audit/anchors/last'),
        admin.send('GET', `/v1/actions/${action.id}/proof`),
      ]);
      bucket = 'up';
      for (const { status, body } of replies)
        expect([status, body.detail]).toEqual([
          503,
          expect.stringContaining(`bucket ${gate.env.SECONDKEY_ANCHORS}`),
        ]);
      await until('the log is anchored again', () => gate.anchor());
    },
  );
});
