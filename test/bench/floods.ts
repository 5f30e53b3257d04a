// `npm run bench floods [-- PATTERN]`: what one tenant's floods do to another tenant's small calls. Linux only.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Pool } from 'undici';
import { parse } from 'yaml';
import { kafkaAgent, times } from '../operating/support.ts';
import { neverRead } from '../support/floods.ts';
import { TestGate, unique } from '../support/index.ts';
import { testPolicy } from '../support/policy.ts';
import { median } from './load.js';
import { cpuMs, residentMb } from './proc.ts';
import { withRig } from './rig.ts';

const seconds = 10;
const slowestMsMax = 2000;
/** For one caller's work on a service's thread, which no queue excuses. */
const stallMsMax = 500;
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

const coding = parse(readFileSync(new URL('../../examples/coding-agents.yaml', import.meta.url), 'utf8'));

/** The test policy, with the shipped rules for a shell, and a map of this many keys. */
const policyWith = (mark, keys = 0) =>
  testPolicy(mark, (policy) => {
    policy.tools.Bash = { ...coding.tools['*'], ...coding.tools.Bash };
    const prices = Object.fromEntries(times(keys, () => 0).map((_, index) => [`k${index}`, 1]));
    Object.assign(policy, { constants: { ...coding.constants, prices } });
  });

/** Does the work again and again, and counts what it gives. */
function repeatedly(work) {
  const answers = {};
  const stopping = new AbortController();
  const done = (async () => {
    for (let round = 0; !stopping.signal.aborted; round++) {
      const answer = await work(round);
      answers[answer] = (answers[answer] ?? 0) + 1;
    }
  })();
  return async () => {
    stopping.abort();
    await done;
    return Object.entries(answers).map(([answer, count]) => `${Number(count)} × ${answer}`);
  };
}

function hereDocuments(agent, count) {
  const rows = Array.from({ length: count }, (_, index) => `("user${index}@example.com", "1.50"),`).join(
    '\n',
  );
  const context = { workspace: '/w', cwd: '/w', runId: 'run' };
  return () =>
    repeatedly(async (round) => {
      const command = `python3 - <<'EOF'\nrows${round} = [\n${rows}\n]\nEOF`;
      return (await agent.propose('Bash', { command }, context)).status;
    });
}

function reloads(gate, agent, keys) {
  const text = policyWith('MARK', keys);
  return () =>
    repeatedly(async () => {
      const mark = unique('version');
      await gate.writePolicy(text.replace('MARK', mark));
      while ((await agent.propose('probe', {})).reason !== mark) await setTimeout(250);
      return 'in force';
    });
}

const stalls = {
  'Here-documents of 4,000 rows': (_gate, { agent }) => hereDocuments(agent, 4000),
  'Here-documents of 50,000 rows': (_gate, { agent }) => hereDocuments(agent, 50_000),
  'Reloads of a map of 20,000 keys': (gate, { agent }) => reloads(gate, agent, 20_000),
  'Reloads of a policy of 1 MB': (gate, { agent }) => reloads(gate, agent, 70_000),
};

/** Each flood gets ready, and gives the function that starts it. That gives the function that ends it. */
const floods = {
  'No flood': () => () => async () => [],
  ...stalls,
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
  const policyCpuMs = () => cpuMs(gate.process('policy').pid);
  const cpuMsBefore = policyCpuMs();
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
  if (slowestMs >= (name in stalls ? stallMsMax : slowestMsMax) || mostMb >= residentMbMax)
    process.exitCode = 1;
  const others = { calls: latencies.length, 'median ms': median(latencies), 'slowest ms': slowestMs };
  return {
    ...others,
    'most MB': mostMb,
    'policy CPU ms': policyCpuMs() - cpuMsBefore,
    "the flood's answers": answers?.join(', ') ?? '',
  };
}

await withRig(async (servers) => {
  const gate = new TestGate('kafka', servers);
  try {
    await gate.open({ policy: policyWith('first') });
    const team = await gate.team();
    const rows = {};
    const chosen = new RegExp(process.argv[2] ?? '', 'i');
    for (const name of Object.keys(floods))
      if (chosen.test(name)) rows[name] = await measure(gate, team, name);
    console.table(rows);
    const verdict = process.exitCode ? 'Missed' : 'Met';
    console.log(
      `${verdict}: every call under ${slowestMsMax} ms (${stallMsMax} beside a here-document or a reload), and approval under ${residentMbMax} MB.`,
    );
  } finally {
    await gate.close();
  }
});
