import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freePort, ok, reply, until } from '../../../../test/support/index.ts';
import { gate, picture, scene } from './bench.ts';

const pay = ['pay', { amount: 300 }];
const statusIn = (told) => JSON.parse(told).status;
const rich = {
  day: '2030-01-02',
  cents: '1234567890123456789',
  tags: ['a', 'b', 'a'],
  page: 'HTTP://x.test/a/../b',
};

/** A part that the model got, in any framework's form: its text, or the type of the picture's bytes in it. */
function seen(part) {
  const json = JSON.stringify(part);
  return part.text ?? (json.includes(picture) && /image\/png|application\/pdf/.exec(json)[0]);
}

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

    /** Resumes as often as it takes, since one framework pauses again where another waits. */
    async function askedAgain(review) {
      const s = await scene({ mode }, ['pay_back']);
      gate.shop.addOrder({ id: s.orderId });
      let state = {};
      const played = until('it ends', async () => (state = await driver.play({ ...s.job, ...state })).told);
      return { ...s, told: (await Promise.all([played, review(s)]))[0] };
    }

    it('follows a call that is asked again, and a repeat gets its result', async () => {
      const s = await askedAgain(({ approveStale, approve }) => approveStale(1).then(() => approve()));
      expect(s.told).toEqual({ a: `receipt for ${s.orderId}` });
      expect(await driver.play(s.job)).toEqual({ told: s.told });
      const [second, first] = await s.actions();
      expect(first).toMatchObject({ code: 'asked_again', supersededBy: second.id });
      expect(gate.shop.callsWith(s.orderId)).toMatchObject([{ headers: { 'idempotency-key': second.id } }]);
    });

    it('tells the model which fact never settled', async () => {
      const s = await askedAgain(async ({ approveStale }) => {
        for (const paid of [1, 2, 3, 4]) await approveStale(paid);
      });
      expect(JSON.parse(s.told.a)).toEqual({
        status: 'blocked',
        message: expect.stringContaining('order.paid'),
      });
      expect(s.effects()).toEqual([]);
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

    it('shows a Date, a BigInt, a Set and a URL as JSON, and runs them as they are', async () => {
      const s = await scene({ mode }, ['pay_on', rich]);
      expect(await decided(s, s.approve)).toEqual({ a: `receipt for ${s.orderId}` });
      const common = { orderId: s.orderId, currency: 'USD' };
      expect((await s.actions())[0].args).toEqual({
        ...rich,
        ...common,
        tags: ['a', 'b'],
        page: 'http://x.test/b',
      });
      expect(s.effects()).toEqual([
        {
          ...common,
          day: 'Date 2030-01-02T00:00:00.000Z',
          cents: `BigInt ${rich.cents}`,
          tags: 'Set a,b',
          page: 'URL http://x.test/b',
        },
      ]);
    });

    it('runs the default that was reviewed, though it is another each time', async () => {
      const s = await scene({ mode }, ['pay_once']);
      expect(await decided(s, s.approve)).toEqual({ a: `receipt for ${s.orderId}` });
      expect(s.effects()).toEqual((await s.actions()).map(({ args }) => args));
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

  it('runs an edit of a Date', async () => {
    const s = await scene({}, ['pay_on', rich]);
    await Promise.all([driver.play(s.job), s.edit({ day: '2031-05-06' })]);
    expect(s.effects()).toMatchObject([{ day: 'Date 2031-05-06T00:00:00.000Z', tags: 'Set a,b' }]);
  });

  it.each([
    ['photograph', 'mind the glare', ['Front', 'image/png']],
    ['fetch_picture', undefined, ['image/png']],
    [
      'fetch_report',
      'mind the glare',
      ['{"id": 1234567890123456789}', 'image/png', 'application/pdf', '{"copy":"[attached]"}'],
    ],
  ])('keeps the parts of %s, on a repeat too, with the comment %s', async (name, comment, parts) => {
    const s = await scene({}, [name]);
    const job = { ...s.job, output: [{ type: 'text', text: 'Front' }, driver.imagePart(picture)] };
    const approval = s
      .pending()
      .then((action) =>
        ok(
          s.support.post(action, 'votes', { decision: 'approve', payloadHash: action.payloadHash, comment }),
        ),
      );
    const [first] = await Promise.all([driver.play(job), approval]);
    const notice = comment ? [expect.stringContaining(comment)] : [];
    for (const { told } of [first, await driver.play(job)])
      expect(told.a.map(seen)).toEqual([...notice, ...parts]);
  });

  it('does not propose what JSON cannot show', async () => {
    const s = await scene({}, ['pay_matching', { pattern: 'a+' }]);
    expect((await driver.play(s.job)).told.a).toContain('not plain JSON');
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
