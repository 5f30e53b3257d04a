import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Pool } from 'undici';
import { examplePolicy, TestGate, logSize, unique, withPostgres } from '../support/index.ts';
import { drive } from './load.js';

/** How many entries an action leaves in the log. */
export const entriesOf = { approved: 7, allowed: 6, pending: 3 };

export async function startSecondkey(way, servers, shop) {
  const gate = new TestGate(way, servers);
  gate.env.SHOP_URL = shop.url;
  await gate.open({ start: false });
  await gate.writePolicy(examplePolicy);
  await gate.start();
  const team = await gate.team();
  const pool = new Pool(gate.url);

  async function send({ token }, method, path, body?, headers?) {
    const answer = await pool.request({
      method,
      path,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
    const json = await answer.body.json();
    if (answer.statusCode >= 300)
      throw new Error(`${path} answered ${answer.statusCode}: ${JSON.stringify(json)}`);
    return json;
  }

  const actionOf = (kind) => async (orderId) => {
    const call = { tool: 'issue_refund', args: { orderId, amount: kind === 'allowed' ? 5 : 42 } };
    let action = await send(team.agent, 'POST', '/v1/actions?wait=60&until=pending', call, {
      'idempotency-key': orderId,
    });
    if (kind === 'approved') {
      const { id, payloadHash } = action;
      [action] = await Promise.all([
        send(team.agent, 'GET', `/v1/actions/${id}?wait=60`),
        send(team.support, 'POST', `/v1/actions/${id}/votes`, { decision: 'approve', payloadHash }),
      ]);
    }
    const isRight = kind === 'pending' ? action.status === 'pending' : action.result?.refund === orderId;
    if (!isRight) throw new Error(`An action ended ${action.status}: ${action.message}`);
  };

  async function logReaches(size) {
    const deadline = Date.now() + 120_000;
    while ((await logSize(gate.root)) < size) {
      if (Date.now() > deadline) throw new Error('The audit log did not catch up');
      await setTimeout(10);
    }
  }

  // The first entries are the keys, the policy and the principals.
  await setTimeout(1000);
  return {
    gate,
    team,
    send,
    async run({ kind, ...load }) {
      const before = await logSize(gate.root);
      const figures = await drive(actionOf(kind), load);
      await logReaches(before + figures.count * entriesOf[kind]);
      return figures;
    },
    stop: () =>
      pool
        .destroy()
        .then(() => gate.stop())
        .then(() => gate.close()),
  };
}

export async function startDbos({ SECONDKEY_DATABASE_URL: admin }, shop) {
  const name = unique('dbos');
  await withPostgres(admin, (sql) => sql(`CREATE DATABASE ${name}`));
  const child = fork('test/bench/dbos.js', [
    Object.assign(new URL(admin), { pathname: name }).href,
    shop.url,
  ]);
  const exited = once(child, 'exit');
  async function answer() {
    const [message] = await Promise.race([once(child, 'message'), exited.then(() => [])]);
    if (!message) throw new Error('The DBOS process has exited');
    return message;
  }
  await answer();
  return {
    run(load) {
      child.send(load);
      return answer();
    },
    async stop() {
      child.kill();
      await exited;
      await withPostgres(admin, (sql) => sql(`DROP DATABASE ${name} WITH (FORCE)`));
    },
  };
}

/** One timed run, which ends when the contender says that everything is stored. */
export async function measure(contender, shop, load) {
  const start = performance.now();
  const { count, medianMs } = await contender.run(load);
  const perSecond = count / ((performance.now() - start) / 1000);
  shop.check(load.kind === 'pending' ? 0 : count);
  return { count, medianMs, perSecond };
}

/** Until Node and the JVM have compiled what is hot. By count, so that each contender gets as much of it. */
export const warmUp = (contender, shop) =>
  measure(contender, shop, { kind: 'approved', concurrency: 64, count: 6000 });
