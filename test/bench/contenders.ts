import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';
import { Pool, request } from 'undici';
import { parse, stringify } from 'yaml';
import { examplePolicy, TestGate, unique, withPostgres } from '../support/index.ts';
import { bundleOf } from '../upgrade/release.ts';
import { drive } from './load.js';
import { loggedAt } from './logged.ts';

/**
 * With several `replicas` of the approval service, clients and the executor reach each in turn. A `release`
 * is the folder of an earlier build, which runs on its own copy of the example policy.
 */
export async function startSecondkey(way, servers, shop, { replicas = 1, release = '' } = {}) {
  const gate = new TestGate(way, servers, release ? bundleOf(release) : undefined);
  gate.env.SHOP_URL = shop.url;
  const policy = parse(
    release ? readFileSync(join(release, 'examples/refunds.yaml'), 'utf8') : examplePolicy,
  );
  policy.tools.own_refund = { ...policy.tools.issue_refund, run: 'agent' };
  await gate.open({ start: false, policy: stringify(policy, { aliasDuplicateObjects: false }) });
  const more = await Promise.all(Array.from({ length: replicas - 1 }, () => gate.copyOf('approval')));
  const copies = [gate.process('approval'), ...more];
  const pools = copies.map(({ url }) => new Pool(url));
  let turn = 0;
  const balancer = replicas > 1 && (await roundRobin(copies.map(({ url }) => url)));
  const executor = balancer && (await gate.copyOf('executor', { SECONDKEY_APPROVAL_URL: balancer.url }));
  await (executor ? gate.start('approval', 'policy', 'audit') : gate.start());
  await Promise.all([...more, executor || []].flat().map((copy) => copy.start()));
  const team = await gate.team();

  async function send({ token }, method, path, body?, headers?) {
    const answer = await pools[turn++ % replicas].request({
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

  async function runByAgent(orderId) {
    const call = { tool: 'own_refund', args: { orderId, amount: 5 } };
    const headers = { 'idempotency-key': orderId, 'secondkey-nonce': orderId };
    const { id, args, grant } = await send(team.agent, 'POST', '/v1/actions?wait=60', call, headers);
    if (!grant) await send(team.agent, 'POST', `/v1/actions/${id}/claim`, { nonce: orderId });
    const paid = await request(`${shop.url}/refunds`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'idempotency-key': id },
      body: JSON.stringify(args),
    });
    await send(team.agent, 'POST', `/v1/actions/${id}/result`, {
      nonce: orderId,
      outcome: 'executed',
      result: await paid.body.json(),
    });
  }

  const actionOf = (kind) => async (orderId) => {
    if (kind === 'run by its agent') return runByAgent(orderId);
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

  // The first entries are the keys, the policy and the principals.
  await loggedAt(gate);
  return {
    gate,
    copies,
    team,
    send,
    async run({ kind, ...load }) {
      const start = performance.now();
      const figures = await drive(actionOf(kind), load);
      return { ...figures, ms: (await loggedAt(gate)) - start };
    },
    async stop() {
      await Promise.all(pools.map((pool) => pool.destroy()));
      await Promise.all([gate.stop(), ...[...more, executor || []].flat().map((copy) => copy.stop())]);
      if (balancer) balancer.close();
      await gate.close();
    },
  };
}

async function roundRobin(urls) {
  let turn = 0;
  const server = createServer((incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const onward = forward(urls[turn++ % urls.length] + url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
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
    pid: child.pid,
    async run(load) {
      const start = performance.now();
      child.send(load);
      return { ...(await answer()), ms: performance.now() - start };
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
  const { count, medianMs, ms } = await contender.run(load);
  const perSecond = count / (ms / 1000);
  shop.check(load.kind === 'pending' ? 0 : count);
  return { count, medianMs, perSecond };
}

/** Until Node and the JVM have compiled what is hot. By count, so that each contender gets as much of it. */
export async function warmUp(contender, shop, count = 6000, kinds = ['approved']) {
  for (const kind of kinds)
    await measure(contender, shop, { kind, concurrency: 64, count: Math.ceil(count / kinds.length) });
}
