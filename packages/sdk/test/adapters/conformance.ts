import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freePort, reply } from '../../../../test/support/index.ts';
import { gate, scene } from './bench.ts';

const pay = ['pay', { amount: 300 }];
const statusIn = (told) => JSON.parse(told).status;

/** A way to the gate on which no verdict comes: every answer shows the action as still proposed. */
async function withoutVerdicts() {
  let first;
  const server = createServer((request, response) => {
    const { authorization, 'idempotency-key': key } = request.headers;
    const headers = { authorization, 'idempotency-key': key, 'content-type': 'application/json' };
    first ??= fetch(`${gate.url}/v1/actions`, {
      method: 'POST',
      headers,
      body: request,
      duplex: 'half',
    }).then((answer) => answer.json());
    void first.then((action) =>
      reply(response, { status: 200, body: { ...action, status: 'proposed', verdict: null } }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** What every adapter has to do. `driver` is filled in before the first test. */
export function conformance(driver) {
  describe.each(['wait', 'pause'])('in %s mode', (mode) => {
    /** Plays a conversation to its end, with `decide` done while it waits or is paused. */
    async function decided({ job }, decide) {
      if (mode === 'wait') return (await Promise.all([driver.play(job), decide()]))[0].told;
      const { saved } = await driver.play(job);
      expect(saved).toBeTypeOf('string');
      await decide();
      return (await driver.play({ ...job, saved })).told;
    }

    it('runs what was approved, defaults included, under its approval id', async () => {
      const s = await scene({ mode, context: { userRequest: 'Help' } }, pay);
      expect(await decided(s, s.approve)).toEqual({ a: `receipt for ${s.orderId}` });
      const [action] = await s.actions();
      expect(action).toMatchObject({ status: 'executed', context: { runId: 'run', userRequest: 'Help' } });
      expect(action.args).toEqual({ orderId: s.orderId, amount: 300, currency: 'USD' });
      expect(s.effects()).toEqual([action.args]);
      expect(gate.shop.callsWith(s.orderId)[0].headers['idempotency-key']).toBe(action.id);
    });

    it('runs an edit, and tells the model', async () => {
      const s = await scene({ mode }, pay);
      const told = await decided(s, () => s.edit({ amount: 120 }));
      expect(JSON.parse(told.a)).toEqual({
        status: 'executed',
        message: expect.stringContaining('120'),
        result: `receipt for ${s.orderId}`,
      });
      expect(s.effects()).toEqual([{ orderId: s.orderId, amount: 120, currency: 'USD' }]);
    });

    it('gives the model the comment of a rejection', async () => {
      const s = await scene({ mode }, pay);
      const told = await decided(s, s.reject);
      expect(JSON.parse(told.a)).toEqual({
        status: 'rejected',
        message: expect.stringContaining('not this customer'),
      });
      expect(s.effects()).toEqual([]);
    });

    it('gives the model the reason for a block', async () => {
      const s = await scene({ mode }, ['pay', { orderId: 'stolen-1', amount: 5 }]);
      const { told } = await driver.play(s.job);
      expect(JSON.parse(told.a)).toEqual({
        status: 'blocked',
        message: expect.stringContaining('a stolen card'),
      });
      expect(s.effects()).toEqual([]);
    });

    it('shows and runs a transformed value, transformed once', async () => {
      const s = await scene({ mode }, ['pay_cents', { amount: 3 }]);
      await decided(s, s.approve);
      expect(s.effects()).toEqual([{ orderId: s.orderId, amount: 300 }]);
      expect((await s.actions())[0].args).toEqual(s.effects()[0]);
    });

    it('settles three calls and a read in one turn, each by itself', async () => {
      const s = await scene({ mode }, pay, pay, pay, ['look']);
      const told = await decided(s, async () => {
        await s.approve('c');
        await s.reject('b');
        await s.approve('a');
      });
      expect([told.a, told.c, told.d]).toEqual(Array(3).fill(expect.stringMatching(/^receipt/)));
      expect(statusIn(told.b)).toBe('rejected');
      expect(['a', 'b', 'c', 'd'].map((id) => s.effects(id).length)).toEqual([1, 0, 1, 1]);
      expect((await s.actions()).map(({ final }) => final)).toEqual([true, true, true, true]);
    });

    it('says no when the port is closed', async () => {
      const s = await scene({ mode, waitMs: 100 }, ['look']);
      const { told } = await driver.play({
        ...s.job,
        retryForMs: 100,
        url: `http://127.0.0.1:${await freePort()}`,
      });
      expect(statusIn(told.a)).toBe('unavailable');
      expect(s.effects()).toEqual([]);
    });

    it('runs nothing when no verdict comes', async () => {
      const s = await scene({ mode, waitMs: 100 }, ['look']);
      const { told } = await driver.play({ ...s.job, url: await withoutVerdicts() });
      expect(statusIn(told.a)).toBe('proposed');
      expect(s.effects()).toEqual([]);
    });
  });

  it('says "pending" when nobody answers', async () => {
    const s = await scene({ waitMs: 100 }, pay);
    // The first try may end before the verdict on a busy machine.
    await driver.play(s.job);
    await s.pending();
    expect(statusIn((await driver.play(s.job)).told.a)).toBe('pending');
    expect(s.effects()).toEqual([]);
  });

  it('tells the model of an expiry', async () => {
    const s = await scene({}, ['pay_soon']);
    expect(statusIn((await driver.play(s.job)).told.a)).toBe('expired');
    expect(s.effects()).toEqual([]);
  });

  it('has one effect when a resume is raced by new processes and then replayed', async () => {
    const s = await scene({ mode: 'pause' }, pay);
    const job = { ...s.job, ...(await driver.play(s.job)) };
    await s.approve();
    const raced = await Promise.all([driver.playElsewhere(job), driver.playElsewhere(job)]);
    const answers = [...raced, await driver.play(job)];
    expect(answers).toEqual(Array(3).fill({ told: { a: `receipt for ${s.orderId}` } }));
    expect(s.effects()).toHaveLength(1);
  }, 60_000);

  it('has one effect when resumes reach the gate at the same moment', async () => {
    const s = await scene({ mode: 'pause' }, pay);
    const job = { ...s.job, ...(await driver.play(s.job)) };
    await s.approve();
    const answers = await Promise.all([job, job, job].map(driver.play));
    expect(answers).toEqual(Array(3).fill({ told: { a: `receipt for ${s.orderId}` } }));
    expect(s.effects()).toHaveLength(1);
  });

  it('stays paused until every call is decided', async () => {
    const s = await scene({ mode: 'pause' }, pay, pay);
    const first = await driver.play(s.job);
    await s.approve('a');
    const second = await driver.play({ ...s.job, ...first });
    expect(second).toEqual({ saved: expect.any(String) });
    expect(s.effects('b')).toEqual([]);
    await s.approve('b');
    expect(Object.keys((await driver.play({ ...s.job, ...second })).told).toSorted()).toEqual(['a', 'b']);
    expect([s.effects('a').length, s.effects('b').length]).toEqual([1, 1]);
  });

  it("runs neither a rejected nor a waiting call on the framework's own approval", async () => {
    const s = await scene({ mode: 'pause', waitMs: 5000 }, pay, pay);
    const { saved } = await driver.play(s.job);
    await s.reject('a');
    await driver.play({ ...s.job, options: { ...s.job.options, waitMs: 100 }, saved, forced: true });
    expect([...s.effects('a'), ...s.effects('b')]).toEqual([]);
  });

  it('refuses a saved run whose arguments were changed', async () => {
    const s = await scene({ mode: 'pause' }, pay);
    const { saved } = await driver.play(s.job);
    await s.approve();
    const other = `${s.orderId}-other`;
    const { told } = await driver.play({ ...s.job, saved: saved.replaceAll(s.orderId, other) });
    expect(statusIn(told.a)).toBe('refused');
    expect(s.effects()).toEqual([]);
  });

  it('makes a read again when a later step gives it the same id', async () => {
    const s = await scene({}, ['look']);
    for (const _replay of [1, 2]) await driver.play({ ...s.job, steps: 3 });
    expect(s.effects()).toHaveLength(3);
  });

  it('pauses for each of two payments with one id, and a replayed resume pays neither again', async () => {
    const s = await scene({ mode: 'pause' }, pay);
    const job = { ...s.job, steps: 2 };
    const first = await driver.play(job);
    await s.approve();
    const second = await driver.play({ ...job, saved: first.saved });
    expect([s.effects().length, second.told]).toEqual([1, undefined]);
    await s.approve();
    for (const { saved } of [second, second, first]) await driver.play({ ...job, saved });
    expect([s.effects().length, (await s.actions()).length]).toEqual([2, 2]);
  });

  it('keeps the same call id in two runs apart', async () => {
    const s = await scene({}, ['look']);
    for (const runId of ['one', 'two', 'one']) await driver.play({ ...s.job, options: { runId } });
    expect(s.effects()).toHaveLength(2);
  });

  it.each([
    ['rejects', pay, { amount: 451 }],
    ['would strip', pay, { note: 'hello' }],
    ['would transform', ['pay_cents', { amount: 3 }], { amount: 200 }],
  ])("does not run an edit that the tool's schema %s", async (_, call, changes) => {
    const s = await scene({}, call);
    const [{ told }] = await Promise.all([driver.play(s.job), s.edit(changes)]);
    expect(statusIn(told.a)).toBe('failed');
    expect(told.a).toContain('schema does not take');
    expect(s.effects()).toEqual([]);
  });

  it('does not propose what JSON cannot show', async () => {
    const s = await scene({}, ['pay_on', { day: '2030-01-01' }]);
    // OpenAI Agents refuses such a value itself, by ending the run.
    const answer = await driver.play(s.job).then(({ told }) => told.a, String);
    expect(answer).toMatch(/not plain JSON|plain normalized input/);
    expect([...s.effects(), ...(await s.actions())]).toEqual([]);
  });

  it('leaves a tool that throws as unknown, and does not run it again', async () => {
    const s = await scene({}, ['pay_and_crash']);
    const [first] = await Promise.all([driver.play(s.job), s.approve()]);
    const again = await driver.play(s.job);
    expect([first, again].map(({ told }) => statusIn(told.a))).toEqual(['unknown', 'unknown']);
    expect(s.effects()).toHaveLength(1);
  });

  it('refuses a misspelt mode', async () => {
    await expect(driver.play((await scene({ mode: 'paused' }, pay)).job)).rejects.toThrow('mode must be');
  });
}
