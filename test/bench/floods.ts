// `npm run bench:floods`: what one tenant's floods do to another tenant's small calls. Linux only.
import { setTimeout } from 'node:timers/promises';
import { Pool } from 'undici';
import { kafkaAgent, times } from '../operating/support.ts';
import { neverRead } from '../support/floods.ts';
import { TestGate, unique } from '../support/index.ts';
import { median } from './load.js';
import { residentMb } from './proc.ts';
import { withRig } from './rig.ts';

const seconds = 10;
const slowestMsMax = 2000;
const residentMbMax = 500;
const large = { text: 'x'.repeat(1_000_000) };

/** Sends as fast as it is answered, and takes no notice of `Retry-After`. */
function overHttp(agent, args) {
  const pool = new Pool(agent.url, { connections: 100 });
  const body = Buffer.from(JSON.stringify({ tool: 'save_note', args }));
  const headers = { authorization: `Bearer ${agent.token}`, 'content-type': 'application/json' };
  const answers = {};
  async function lane() {
    while (!pool.destroyed) {
      const request = { method: 'POST', path: '/v1/actions', body };
      const answer = await pool.request({
        ...request,
        headers: { ...headers, 'idempotency-key': unique('key') },
      });
      answers[answer.statusCode] = (answers[answer.statusCode] ?? 0) + 1;
      await answer.body.dump({ limit: Infinity });
    }
  }
  const lanes = Promise.allSettled(times(100, lane));
  return async () => {
    await pool.destroy();
    await lanes;
    return Object.entries(answers).map(([status, count]) => `${Number(count)} × ${status}`);
  };
}

/** From the start of the tenant's history, which by now holds large actions. */
function unreadStreams(person) {
  const sockets = times(200, () => neverRead(person, '/v1/events?after=0'));
  return async () => sockets.forEach((socket) => socket.destroy());
}

/** Each flood gets ready, and gives the function that starts it. That gives the function that ends it. */
const floods = {
  '1 MB proposals on 100 connections':
    (_gate, { agent }) =>
    () =>
      overHttp(agent, large),
  'The same, and 200 streams that are never read':
    (_gate, { agent, support }) =>
    () => {
      const stops = [overHttp(agent, large), unreadStreams(support)];
      return async () => (await Promise.all(stops.map((stop) => stop())))[0];
    },
  'Small proposals on 100 connections':
    (_gate, { agent }) =>
    () =>
      overHttp(agent, {}),
  '5,000 small records on Kafka': (gate, team) => onKafka(gate, team, 10, 500, {}),
  '100 records of 1 MB on Kafka': (gate, team) => onKafka(gate, team, 25, 4, large),
};

async function onKafka(gate, { tenant }, sends, each, args) {
  const { record } = await kafkaAgent(gate, tenant);
  const batches = times(sends, () => times(each, () => record('save_note', args)));
  return () => {
    const sent = (async () => {
      for (const batch of batches) await gate.topics.publish('proposals', ...batch);
    })();
    return () => sent;
  };
}

/** One call of another tenant, from its proposal until it has run, the way that the flood comes. */
async function bystander(gate, isOnKafka) {
  const { client, record } = await kafkaAgent(gate, unique('tenant'));
  if (!isOnKafka) return () => client.propose('save_note', {});
  return async () => {
    const proposal = record('save_note', {});
    await gate.topics.publish('proposals', proposal);
    for (;;) {
      const { status, body } = await client.send('GET', `/v1/actions/${proposal.key}?wait=60`);
      if (status !== 404) return body;
      await setTimeout(20);
    }
  };
}

async function measure(gate, team, name) {
  const call = await bystander(gate, name.includes('Kafka'));
  const start = await floods[name](gate, team);
  await call();
  const { pid } = gate.process('approval');
  let mostMb = 0;
  const sampler = setInterval(() => (mostMb = Math.max(mostMb, residentMb(pid))), 50);
  const stop = start();
  const latencies = [];
  let answers;
  try {
    for (const end = performance.now() + seconds * 1000; performance.now() < end; await setTimeout(50)) {
      const began = performance.now();
      const { status } = await call();
      if (status !== 'executed') throw new Error(`The other tenant's call is ${status}`);
      latencies.push(Math.round(performance.now() - began));
    }
  } finally {
    clearInterval(sampler);
    answers = await stop();
  }
  const slowestMs = Math.max(...latencies);
  if (slowestMs >= slowestMsMax || mostMb >= residentMbMax) process.exitCode = 1;
  const others = { calls: latencies.length, 'median ms': median(latencies), 'slowest ms': slowestMs };
  return { ...others, 'most MB': mostMb, "the flood's answers": answers?.join(', ') ?? '' };
}

await withRig(async (servers) => {
  const gate = new TestGate('kafka', servers);
  try {
    await gate.open();
    const team = await gate.team();
    const rows = {};
    for (const name of Object.keys(floods)) rows[name] = await measure(gate, team, name);
    console.table(rows);
    const verdict = process.exitCode ? 'Missed' : 'Met';
    console.log(`${verdict}: every call under ${slowestMsMax} ms, and approval under ${residentMbMax} MB.`);
  } finally {
    await gate.close();
  }
});
