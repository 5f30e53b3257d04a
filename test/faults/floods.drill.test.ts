import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { Secondkey } from '../../packages/sdk/src/index.ts';
import { kafkaAgent, scrape, times } from '../operating/support.ts';
import { neverRead, neverSend } from '../support/floods.ts';
import { Client, TestGate, ok, until, withPostgres } from '../support/index.ts';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 90_000 });

const gate = new TestGate('kafka', inject('servers'));
let copy;
beforeAll(async () => {
  await gate.open({ start: false });
  copy = await gate.copyOf('approval');
  await Promise.all([gate.start(), copy.start()]);
});
afterAll(async () => {
  await copy?.stop('SIGKILL');
  await gate.close();
});

const MiB = 1024 * 1024;
const text = (bytes) => ({ text: 'x'.repeat(bytes) });
const used = async (limit) => (await scrape(gate)).value(`capacity_used_ratio{limit="${limit}"}`);
const isServed = async ({ agent }) => (await agent.propose('save_note', {})).status === 'executed';

function untilTestEnds(connections) {
  const end = () => connections.forEach((connection) => connection.destroy());
  onTestFinished(end);
  return end;
}

describe('bytes in flight', () => {
  it.each([
    ['/v1/actions', 'http_bytes'],
    ['/mcp', 'mcp_bytes'],
  ])(
    'on %s are refused unread past a share, which slow bodies take from nobody else',
    async (path, limit) => {
      const [{ agent }, others] = await Promise.all([gate.team(), gate.team()]);
      const slow = times(210, () => neverSend(agent, path, MiB));
      const end = untilTestEnds(slow);
      // Twelve are let in, 192 wait their turn, and six find the queue full.
      const refused = () => slow.filter(({ answer }) => answer !== '');
      await until('the queue is full', () => refused().length >= 6);
      expect(refused()[0].answer).toMatch(/^HTTP\/1.1 429 [^]*retry-after: 1\r[^]*"rate_limited"/);
      expect(await isServed(others)).toBe(true);
      await until('it holds its share', async () => (await used(limit)) === 12 / 32);

      if (limit === 'http_bytes') {
        await until('those that waited are refused', () => refused().length === 198);
        expect((await scrape(gate)).value('capacity_refusals_total{limit="http_bytes"}')).toBe(192);
      }
      end();
      await until('all is given back', async () => (await used(limit)) + (await used('requests')) === 0);
    },
  );

  it('count answers that are never read', async () => {
    const [{ agent, support }, others] = await Promise.all([gate.team(), gate.team()]);
    await Promise.all(times(4, () => agent.propose('run_command', text(2 * MiB - 100))));
    untilTestEnds(times(50, () => neverRead(support, '/v1/actions')));
    await until('they hold a share', async () => (await used('http_bytes')) > 0.2);
    expect(await isServed(others)).toBe(true);
    // Three pages of 8 MiB, which were let in before their size was known.
    expect(await used('http_bytes')).toBeLessThan(0.8);
  });

  it('do not count a large call while it waits for a person', async () => {
    const { agent, support } = await gate.team();
    const sdk = new Secondkey({ url: gate.url, token: agent.token });
    const call = { tool: 'run_command', args: text(MiB) };
    const waits = times(14, (n) => sdk.propose(call, { key: `key-${n}`, waitMs: 50_000 }));
    const pending = async () => (await ok(support.send('GET', '/v1/counts'))).awaiting;
    await until('more than its share are waiting', async () => (await pending()) === 14);
    await until('they hold nothing', async () => (await used('http_bytes')) === 0);
    for (let page; (page = (await agent.list('?status=pending')).items).length > 0; )
      await Promise.all(page.map((action) => ok(agent.post(action, 'cancel'))));
    expect((await Promise.all(waits)).map(({ status }) => status)).toEqual(times(14, () => 'cancelled'));
  });
});

describe('event streams', () => {
  it("that are never read hold their principal's share and no more", async () => {
    const [{ agent, support, colleague }, others] = await Promise.all([gate.team(), gate.team()]);
    for (let n = 0; n < 4; n++) await agent.propose('run_command', text(2 * MiB - 100));
    const streams = [];
    const end = untilTestEnds(streams);
    // Forty have 8 MiB each to catch up on, which is ten times the room for all streams.
    streams.push(...times(40, () => neverRead(support, '/v1/events?after=0')));
    // In steps, since connections past the listener's backlog wait out TCP's retries.
    while (streams.length < 760) {
      await until('they are open', async () => (await used('requests')) >= streams.length / 32_000);
      streams.push(...times(180, () => neverRead(support, '/v1/events')));
    }
    const refusals = async () => (await scrape(gate)).value('capacity_refusals_total{limit="streams"}');
    await until('those past 750 are refused', async () => (await refusals()) === 10);

    const read = await colleague.follow('0');
    onTestFinished(read.close);
    await until('a colleague has caught up', () => read.events.length === 4);
    expect(await isServed(others)).toBe(true);
    expect(await used('stream_bytes')).toBeLessThan(0.5);
    end();
    await until('all is given back', async () => (await used('stream_bytes')) === 0);
  });
});

describe.each([
  ['this copy', () => gate.url],
  ['another copy', () => copy.url],
])('a stream and a wait deliver nothing once %s has', (_, url) => {
  it.each([
    ['replaced the token', 'POST', '/token', undefined],
    ['disabled the person', 'PATCH', '', { disabled: true }],
  ])('%s', async (_, method, route, body) => {
    const { agent, admin, support, colleague } = await gate.team();
    const [revoked, kept] = await Promise.all([support.follow(), colleague.follow()]);
    onTestFinished(() => [revoked, kept].forEach(({ close }) => close()));
    const action = await agent.propose('run_command', {});
    const wait = support.send('GET', `/v1/actions/${action.id}?wait=30`);
    await until('the wait is open beside the streams', async () => (await used('requests')) >= 3 / 32_000);
    expect(revoked.events.at(-1).action.status).toBe('pending');

    const revoker = new Client(url(), admin.id, admin.token);
    await ok(revoker.send(method, `/v1/principals/${support.id}${route}`, body));
    await ok(agent.post(action, 'cancel'));
    expect(await wait).toMatchObject({ status: 401, body: { code: 'unauthenticated' } });
    await until('others have heard', () => kept.events.at(-1).action.status === 'cancelled');
    expect(revoked.events.at(-1).action.status).toBe('pending');
  });
});

describe('a flood on Kafka', () => {
  it('waits in the database while another agent is served, and none of it is lost', async () => {
    const { tenant, admin } = await gate.team();
    const [flooder, other] = await Promise.all(times(2, () => kafkaAgent(gate, tenant)));
    // Halted, each action keeps its share of the pipeline for as long as it can.
    const lift = await admin.halt({ agent: flooder.client.id });
    const flood = times(16, () => flooder.record('save_note', text(MiB)));
    for (const record of flood) await gate.topics.publish('proposals', record);
    const behind = other.record('save_note', {});
    await gate.topics.publish('proposals', behind);
    const isExecuted = (agent, { key }) =>
      until('it has run', async () => (await agent.client.settled({ id: key })).status === 'executed');
    await isExecuted(other, behind);

    const deferred = () =>
      withPostgres(gate.databaseUrl, (sql) => sql('SELECT agent FROM approval.deferred'));
    expect(await deferred()).toContainEqual({ agent: flooder.client.id });
    await lift();
    for (const record of flood) await isExecuted(flooder, record);
    await until('none is left', async () => (await deferred()).length === 0);
  });
});
