// The steps of docs/upgrading.md, on Kafka, while agents go on proposing.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { backUp } from '../recovery/restore.ts';
import {
  byText,
  Client,
  examplePolicy,
  ok,
  runCli,
  TestGate,
  todaysBundle,
  until,
} from '../support/index.ts';
import { build, bundleOf, releases } from './release.ts';

const releasedBundle = bundleOf(releases.second);
const servers = inject('servers');
beforeAll(() => build(releases.second), 600_000);

/** Four agents that each see a refund to its end, by turns at each address, and try again as a client would. */
function startLoad(gate, { agent, support }, urls) {
  const done = [];
  let [turn, isOver] = [0, false];
  const as = ({ id, token }) => new Client(urls[turn++ % urls.length], id, token);
  async function refund() {
    const key = gate.shop.addOrder();
    const call = { tool: 'issue_refund', args: { orderId: key, amount: turn % 3 ? 10 : 42 } };
    const action = await until(
      `${key} has ended`,
      async () => {
        const found = await ok(as(agent).submit(call, { key, query: '?wait=5&until=pending' }));
        if (found.status === 'pending') await as(support).approve(found);
        return found.final && found;
      },
      60_000,
    );
    done.push({ key, call, action });
  }
  const workers = Array.from({ length: 4 }, async () => {
    while (!isOver) await refund().then(() => setTimeout(50));
  });
  return {
    async more() {
      const count = done.length;
      await until('more refunds have run', () => done.length >= count + 20, 60_000);
    },
    async stop() {
      isOver = true;
      await Promise.all(workers);
      return done;
    },
  };
}

test.each([[['audit', 'executor', 'approval', 'policy']], [['approval', 'policy', 'executor', 'audit']]])(
  'in the order %j, every refund runs once, and there is a way back',
  { timeout: 400_000 },
  async (order) => {
    const gate = new TestGate('kafka', servers, releasedBundle);
    onTestFinished(() => gate.close());
    // The release does not know this key.
    await gate.open({ policy: examplePolicy.replace(/^ *mayChange:.*\n/m, '') });
    const team = await gate.team();
    const urls = [gate.url];
    const load = startLoad(gate, team, urls);
    const today = (...args) => runCli(args, gate.env, gate.dir, todaysBundle);
    await load.more();
    const restore = await backUp(gate, servers.SECONDKEY_DATABASE_URL);

    expect(await today('setup')).toMatchObject({ code: 0 });
    await load.more();
    for (const service of order) {
      const replica = Object.assign(await gate.copyOf(service), { bundle: todaysBundle });
      onTestFinished(() => replica.stop('SIGKILL'));
      if (service !== 'audit') {
        await replica.start();
        if (service === 'approval') urls.push(replica.url);
        await load.more();
      }
      await gate.stop(service);
      gate.process(service).bundle = todaysBundle;
      await gate.start(service);
      urls.length = 1;
      await replica.stop();
      await load.more();
    }
    const done = await load.stop();
    expect(done.filter(({ action }) => action.status !== 'executed')).toEqual([]);
    expect(gate.shop.effects.map(({ body }) => JSON.parse(body).orderId).toSorted(byText)).toEqual(
      done.map(({ key }) => key).toSorted(byText),
    );
    await gate.topics.drained();
    await gate.anchor();
    expect(JSON.parse((await today('audit', 'verify', '--json')).stdout)).toMatchObject({
      valid: true,
      actions: done.length,
    });

    const exported = await today('audit', 'export', '--whole');
    expect(exported.code, exported.stderr).toBe(0);
    await writeFile(join(gate.dir, 'log.jsonl'), exported.stdout);
    await gate.stop();
    for (const service of order) gate.process(service).bundle = releasedBundle;
    await expect(gate.start('approval')).rejects.toThrow('written by a later release');
    await restore();
    const recovered = await gate.cli(['recover', 'log.jsonl']);
    expect(recovered.code, recovered.stderr).toBe(0);
    await gate.start();
    for (const { id } of (await ok(team.admin.send('GET', '/v1/halts'))).items)
      await ok(team.admin.send('DELETE', `/v1/halts/${id}`));
    for (const { key, call } of done)
      expect((await ok(team.agent.submit(call, { key }))).status).toBe('executed');
    expect((await team.agent.settled(await team.agent.refund(gate.shop.addOrder(), 10))).status).toBe(
      'executed',
    );
    expect(gate.shop.effects).toHaveLength(done.length + 1);
    // The release's verifier knows only revisions of one step.
    expect(await today('audit', 'verify')).toMatchObject({ code: 0 });
  },
);
