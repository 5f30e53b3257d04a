import { readFile } from 'node:fs/promises';
import { Secondkey } from '../../packages/sdk/src/index.ts';
import { ProposalPublisher } from '../../packages/sdk/src/kafka.ts';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { Client, TestGate, ok, statementOf, unique, until, withPostgres } from '../support/index.ts';
import { describeSlowNeighbours } from './slow-neighbours.ts';
import { kafkaAgent, scrape, times, trace } from './support.ts';

const gate = new TestGate('kafka', inject('servers'));
const { shop } = gate;

beforeAll(() => gate.open());
afterAll(() => gate.close());

describe('trace context', () => {
  it('passes through an edit to the facts and the tool, and is no part of idempotency', async () => {
    const { agent, support } = await gate.team();
    const sdk = new Secondkey({ url: gate.url, token: agent.token });
    const orderId = shop.addOrder();
    const call = { tool: 'issue_refund', args: { orderId, amount: 100 } };
    const action = await sdk.propose(call, { key: 'one', trace, waitMs: 20_000, until: 'pending' });
    const other = { traceparent: trace.traceparent.replace('a1', 'c3') };
    expect(await sdk.propose(call, { key: 'one', trace: other })).toMatchObject({ id: action.id, trace });
    expect(await sdk.propose(call, { key: 'one', trace: { traceparent: 'ключ\n' } })).toMatchObject({
      trace,
    });

    const edited = await agent.settled(await ok(support.edit(action, { amount: 50 })));
    expect(edited).toMatchObject({ status: 'executed', trace });
    const calls = shop.calls.filter(({ path, body }) => (path + body).includes(orderId));
    expect(calls.map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'POST']);
    for (const { headers } of calls) expect(headers).toMatchObject(trace);
  });

  it('is dropped when it is invalid', async () => {
    const { agent } = await gate.team();
    const text = unique('note');
    const headers = { 'idempotency-key': text, ...trace, traceparent: '00-0-0-00' };
    const action = await ok(
      agent.send('POST', '/v1/actions?wait=20', { tool: 'save_note', args: { text } }, headers),
    );
    expect(action).toMatchObject({ status: 'executed', trace: null });
    expect(Object.keys(shop.callsWith(text)[0].headers).join()).not.toContain('trace');
  });

  it("is read from a Kafka record's headers or its event", async () => {
    const { tenant } = await gate.team();
    const { client, key, record } = await kafkaAgent(gate, tenant);
    const inHeaders = record('run_command', {});
    await gate.topics.publish('proposals', { ...inHeaders, headers: { ...inHeaders.headers, ...trace } });
    const publisher = new ProposalPublisher({
      kafka: { brokers: gate.env.SECONDKEY_KAFKA_BROKERS.split(',') },
      topicPrefix: gate.env.SECONDKEY_TOPIC_PREFIX,
      deployment: gate.deployment,
      tenant,
      agent: client.id,
      privateKey: key.export({ format: 'pem', type: 'pkcs8' }),
    });
    onTestFinished(() => publisher.close());
    const inEvent = await publisher.propose({ tool: 'run_command', args: {} }, { key: 'event', trace });
    for (const id of [inHeaders.key, inEvent])
      expect((await until('it is taken', () => client.read({ id }))).trace).toEqual(trace);
  });
});

describe('metrics', () => {
  it('include every one that the alerts, the dashboard and the manual name', async () => {
    const files = ['infra/monitoring/alerts.yaml', 'infra/monitoring/dashboard.json', 'docs/monitoring.md'];
    const texts = await Promise.all(
      files.map((file) => readFile(new URL(`../../${file}`, import.meta.url), 'utf8')),
    );
    const named = new Set(texts.join().match(/secondkey_\w+/g));
    // This gate has no notifier, witnesses or reviewers' file, and has not been restored.
    for (const name of ['notices_total', 'reviewers_reload_failed', 'restored'])
      named.delete(`secondkey_${name}`);
    for (const name of named) if (name.startsWith('secondkey_witness_')) named.delete(name);
    const { text } = await scrape(gate);
    expect(named.size).toBeGreaterThan(12);
    expect([...named].filter((name) => !new RegExp(`^(# TYPE )?${name}[ {]`, 'm').test(text))).toEqual([]);
  });

  it('count each event once, and take no label from an agent', async () => {
    const { agent, support, colleague, finance } = await gate.team();
    const before = await scrape(gate);
    const large = await agent.refund(shop.addOrder(), 450);
    for (const voter of [support, colleague, finance]) await ok(voter.approve(large));
    await agent.settled(large);
    await ok(support.reject(await agent.refund(shop.addOrder(), 100)));
    await agent.propose('made_up_by_the_agent', {});
    await agent.refund(shop.addOrder(), 1.001);
    const command = await agent.propose('run_command', {});
    await ok(support.approve(command));
    const nonce = 'n'.repeat(16);
    await ok(agent.post(command, 'claim', { nonce }));
    expect((await agent.post(command, 'claim', { nonce: 'm'.repeat(16) })).status).toBe(409);
    await ok(agent.post(command, 'result', { nonce, outcome: 'unknown' }));

    const after = await until('the unknown action shows', async () => {
      const scraped = await scrape(gate);
      return scraped.value('unknown_actions') === 1 && scraped;
    });
    const expected = {
      'actions_total{status="proposed"}': 5,
      'actions_total{status="pending"}': 3,
      'actions_total{status="unknown"}': 1,
      'review_duration_seconds_count{outcome="approved"}': 2,
      'review_duration_seconds_count{outcome="rejected"}': 1,
      'blocks_total{code="unknown_tool"}': 1,
      'policy_errors_total{code="condition_error"}': 1,
      duplicate_claims_total: 1,
    };
    const grown = Object.keys(expected).map((series) => [series, after.value(series) - before.value(series)]);
    expect(Object.fromEntries(grown)).toEqual(expected);
    expect(after.text).not.toContain('made_up');
    expect(after.value('anchor_age_seconds')).toBeLessThan(120);
  });

  it('show the lag of a consumer that is stuck, and a refused policy file, until each is put right', async () => {
    const { agent } = await gate.team();
    const lag = `consumer_lag_records{service="audit",topic="${gate.env.SECONDKEY_TOPIC_PREFIX}.decisions"}`;
    const refused = 'policy_reload_failed{service="policy"}';
    const shows = (records, failed) =>
      until(`the lag is ${records}`, async () => {
        const { value } = await scrape(gate);
        return value(lag) === records && value(refused) === failed;
      });
    await shows(0, 0);
    const good = await readFile(gate.env.SECONDKEY_POLICY, 'utf8');
    await gate.writePolicy('tools: [');
    await withPostgres(gate.databaseUrl, async (sql) => {
      await sql('BEGIN');
      await sql('LOCK audit.entries');
      await agent.propose('run_command', {});
      expect(await shows(1, 1)).toBe(true);
    });
    await gate.writePolicy(good);
    expect(await shows(0, 0)).toBe(true);
  });
});

describeSlowNeighbours(gate, async (tenant, count, tool, args) => {
  const { client, record } = await kafkaAgent(gate, tenant);
  for (let sent = 0; sent < count; sent += 20)
    await gate.topics.publish('proposals', ...times(20, () => record(tool, args)));
  return client;
});

describe('limits', () => {
  let copies = [];
  beforeAll(async () => {
    await gate.stop('approval');
    const limits = {
      SECONDKEY_AGENT_RATE: '1',
      SECONDKEY_AGENT_BURST: '30',
      SECONDKEY_AGENT_PENDING_MAX: '5',
    };
    Object.assign(gate.env, limits);
    copies = await Promise.all([gate.copyOf('approval'), gate.copyOf('approval')]);
    await Promise.all(copies.map((copy) => copy.start()));
  });
  afterAll(() => Promise.all(copies.map((copy) => copy.stop('SIGKILL'))));

  const add = (principal) =>
    at(0, gate.root).addPrincipal({ id: unique('one'), kind: 'agent', ...principal });
  const at = (index, { id, token }) => new Client(copies[index % 2].url, id, token);
  const command = { tool: 'run_command', args: {} };

  it('cap waiting actions exactly across copies, and never refuse a repeat or an edit', async () => {
    const [agent, support] = await Promise.all([add(), add({ kind: 'person', roles: ['support'] })]);
    const replies = await Promise.all(times(20, (n) => at(n, agent).submit(command, { key: `k${n}` })));
    expect(replies.filter(({ status }) => status === 201)).toHaveLength(5);
    const refused = replies.find(({ status }) => status === 429);
    expect([refused.body.code, refused.headers.get('retry-after')]).toEqual(['too_many_pending', '10']);

    const key = `k${replies.findIndex(({ status }) => status === 201)}`;
    const taken = await ok(agent.submit(command, { key, query: '?wait=20&until=pending' }));
    const edited = await agent.read(await ok(support.edit(taken, { more: 1 })), '?wait=20&until=pending');
    expect((await agent.submit(command)).status).toBe(429);
    await ok(support.reject(edited));
    expect([(await agent.submit(command)).status, (await agent.submit(command)).status]).toEqual([201, 429]);
  });

  it('refuse a flood over HTTP, and serve another agent', async () => {
    const [flooder, other] = await Promise.all([add(), add()]);
    const flood = Promise.all(times(100, () => flooder.submit(command)));
    expect((await other.propose('run_command', {})).status).toBe('pending');
    const limited = (await flood).filter(({ body }) => body.code === 'rate_limited');
    expect(limited.length).toBeGreaterThan(60);
    expect([limited[0].status, limited[0].headers.get('retry-after')]).toEqual([429, '1']);
  });

  it('answer a flood on Kafka with some refusals and a summary, and serve another agent', async () => {
    const root = at(0, gate.root);
    const [flooder, other] = await Promise.all(
      times(2, () => kafkaAgent({ root, deployment: gate.deployment }, 'default')),
    );
    const { records } = await gate.topics.follow('decisions');
    const behind = other.record('run_command', {});
    await gate.topics.publish('proposals', ...times(600, () => flooder.record('run_command', {})), behind);
    const served = await until('it is taken', () =>
      other.client.read({ id: behind.key }, '?wait=20&until=pending'),
    );
    expect(served.status).toBe('pending');

    const claimsOf = (type) =>
      records
        .map(({ headers }) => statementOf(headers['secondkey-statement']))
        .filter((statement) => statement.type === `secondkey.${type}.v1`)
        .map(({ claims }) => claims);
    await until(
      'every refusal is accounted for',
      () => claimsOf('set-aside').reduce((sum, { count }) => sum + count, claimsOf('refusal').length) === 595,
    );
    expect(claimsOf('refusal').length).toBeLessThan(205);
    expect(new Set(claimsOf('refusal').map(({ code }) => code))).toEqual(
      new Set(['rate_limited', 'too_many_pending']),
    );
  });
});
