import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { freePort, TestGate, unique, until } from '../../../test/support/index.ts';
import { acquire, callKey, forModel, gate as gated, NoEffect, perform, Secondkey } from '../src/index.ts';
import { runSample, samples } from './samples.ts';

const gate = new TestGate('dev');
beforeAll(() => gate.open());
afterAll(() => gate.close());

async function setUp(options = {}) {
  const team = await gate.team();
  const as = ({ token }, more = {}) => new Secondkey({ url: gate.url, token, ...more });
  const reviewer = as(team.support);
  const decide = async (ballot = { decision: 'approve' }) => {
    const action = await until(
      'it is pending',
      async () => (await reviewer.list({ awaiting: 'me' })).items[0],
    );
    return reviewer.vote(action, ballot);
  };
  return { ...team, client: as(team.agent, options), reviewer, decide, key: unique('key') };
}
const call = { tool: 'run_command', args: { command: 'deploy' } };

describe.concurrent('a gated function', () => {
  it('runs once with the edited arguments, however many callers race, and each gets its result', async () => {
    const { client, decide, key, colleague } = await setUp();
    const runs = [];
    const run = gated(client, call.tool, (args) => runs.push(args) && { did: args.command });
    const racing = Promise.all(Array.from({ length: 5 }, () => run(call.args, { key })));
    await colleague.approve(await decide({ decision: 'edit', args: { command: 'deploy --dry-run' } }));

    for (const outcome of [...(await racing), await run(call.args, { key })]) {
      const message = expect.stringContaining('A reviewer changed command');
      expect(forModel(outcome)).toEqual({ status: 'executed', message, result: { did: 'deploy --dry-run' } });
    }
    expect(runs).toEqual([{ command: 'deploy --dry-run' }]);
  });

  it.each([
    ['unknown', new Error('reset')],
    ['failed', new NoEffect('no such host')],
  ])('is %s after it throws %s, and is not run again', async (status, error) => {
    const { client, decide, key } = await setUp();
    let runs = 0;
    const run = () => {
      runs++;
      throw error;
    };
    const [first] = await Promise.all([perform(client, call, { key, run }), decide()]);
    const again = await perform(client, call, { key, run });
    expect([first.status, again.status, again.result, runs]).toEqual([
      status,
      status,
      { error: error.message },
      1,
    ]);
  });

  it('waits out a halt, and says so if its time is up first', async () => {
    const { client, decide, key, admin } = await setUp();
    const lift = await admin.halt();
    await Promise.all([client.propose(call, { key }), decide()]);
    const run = () => 'done';
    expect(await perform(client, call, { key, run, waitMs: 600 })).toMatchObject({
      status: 'approved',
      message: expect.stringContaining('halted'),
    });
    const [outcome] = await Promise.all([perform(client, call, { key, run }), lift()]);
    expect(forModel(outcome)).toBe('done');
  });

  it('runs once when the first reply to each request is lost', async () => {
    const lost = new Set();
    const lossy = async (url, request) => {
      const response = await fetch(url, request);
      if (lost.has(url.pathname)) return response;
      lost.add(url.pathname);
      throw new TypeError('fetch failed');
    };
    const { client, decide, key, agent } = await setUp({ fetch: lossy });
    let runs = 0;
    const [outcome] = await Promise.all([perform(client, call, { key, run: () => ++runs }), decide()]);
    expect([forModel(outcome), runs, (await agent.list()).items.length, lost.size]).toEqual([1, 1, 1, 3]);
  });

  it('is executed even if its result cannot be stored', async () => {
    const { client, decide, key } = await setUp();
    const [outcome] = await Promise.all([perform(client, call, { key, run: () => 7n }), decide()]);
    expect(outcome).toMatchObject({
      status: 'executed',
      result: 7n,
      action: { result: expect.stringContaining('not be stored') },
    });
  });

  it.each([
    [{ command: Number.NaN }, 'not plain JSON'],
    [{ command: 'another' }, 'used for another call'],
  ])('is refused with %o', async (args, cause) => {
    const { client, key } = await setUp();
    await client.propose(call, { key });
    const outcome = await perform(client, { ...call, args }, { key, run: expect.unreachable });
    expect(outcome).toMatchObject({ status: 'refused', message: expect.stringContaining(cause) });
  });

  it('says no within its time when the port is closed, and throws only its own abort', async () => {
    const { client, key } = await setUp({ url: `http://127.0.0.1:${await freePort()}`, retryForMs: 500 });
    expect(await perform(client, call, { key, run: expect.unreachable })).toMatchObject({
      status: 'unavailable',
    });
    await expect(
      perform(client, call, { key, signal: AbortSignal.abort(new Error('mine')) }),
    ).rejects.toThrow('mine');
  });
});

it('a claimant that vanishes leaves unknown', async () => {
  await gate.setPolicy(({ tools }) => Object.assign(tools.run_command, { reportWithin: '1s' }));
  const { client, decide, key } = await setUp();
  const [{ granted }] = await Promise.all([
    acquire(client, call, { key, nonce: unique('vanishing') }),
    decide(),
  ]);
  const outcome = await perform(client, call, { key, run: expect.unreachable });
  expect([granted, outcome.status, outcome.action.code]).toEqual([true, 'unknown', 'no_receipt']);
  await gate.setPolicy();
});

it('events resume after a cut that came before the first one', async () => {
  const { client, support, key } = await setUp();
  let connections = 0;
  async function cutOnce(url, request) {
    const response = await fetch(url, request);
    if (connections++ > 0) return response;
    const { value } = await response.body.getReader().read();
    await client.propose(call, { key, waitMs: 10_000, until: 'pending' });
    return new Response(value);
  }
  const events = new Secondkey({ url: gate.url, token: support.token, fetch: cutOnce }).events();
  expect((await events.next()).value.action).toMatchObject({ status: 'pending', args: call.args });
  await events.return();
});

it('gives other keys for other parts, and keeps a key with quotes and spaces whole', async () => {
  expect(callKey('a', 'b:c')).not.toBe(callKey('a:b', 'c'));
  const { client } = await setUp();
  const actions = await Promise.all(['k', '"k"', ' k'].map((key) => client.propose(call, { key })));
  expect(new Set(actions.map(({ id }) => id)).size).toBe(3);
});

it('the samples in the docs run a command once it is approved', async () => {
  const { agent, support } = await setUp();
  const env = { SECONDKEY_URL: gate.url, SECONDKEY_TOKEN: agent.token, REVIEWER_TOKEN: support.token };
  const [proposing, approving] = samples('docs/integrations/typescript.md');
  const printed = runSample(proposing, env);
  const { id } = await until('it is pending', async () => (await support.list('?awaiting=me')).items[0]);
  await runSample(approving, env);
  expect(await printed).toBe(`executed ran make deploy as ${id}\n`);
});

it.each([
  [{ at: new Date(0) }],
  [{ list: [undefined] }],
  [{ deep: { size: 1n } }],
  [{ link: new URL('http://127.0.0.1') }],
])('refuses %o before review, as the function would get another value', async (args) => {
  const { agent } = await gate.team();
  const run = gated(new Secondkey({ url: gate.url, token: agent.token }), 'run_command', () => 'ran');
  expect(await run(args, { key: 'k' })).toMatchObject({
    status: 'refused',
    message: expect.stringContaining('not plain JSON'),
  });
  expect((await agent.list()).items).toEqual([]);
});
