// One gate and three real witnesses, of which two make a quorum. Each test goes on from the one before.
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Frontier, leafHash, parseCosigned } from '@secondkey/verifier';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { hook, secrets, startReceivers } from '../notifier/receivers.ts';
import { freePort, TestGate, until } from '../support/index.ts';
import { startWitness } from './litewitness.ts';

const gate = new TestGate('dev');
let dir, file, out, witnesses, agent, noBucket, early;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'witness-'));
  out = await startReceivers();
  witnesses = await Promise.all(['a', 'b', 'c'].map((name) => startWitness(dir, name)));
  file = join(dir, 'witnesses.txt');
  await writeFile(
    file,
    [...witnesses.map(({ line }) => line), 'group most 2 a b c', 'quorum most'].join('\n'),
  );
  const notifier = join(dir, 'notifier.yaml');
  const routes = [{ id: 'alerts', events: ['security'], webhook: hook(out, 'alerts') }];
  await writeFile(notifier, JSON.stringify({ version: 1, collapseAlerts: '1s', routes }));
  Object.assign(gate.env, secrets, {
    SECONDKEY_WITNESSES: file,
    SECONDKEY_WITNESS_EVERY: '2s',
    SECONDKEY_NOTIFIER: notifier,
  });
  await gate.open();
  ({ agent } = await gate.team());
  noBucket = {
    SECONDKEY_ANCHORS: 's3://anchors',
    SECONDKEY_S3_ENDPOINT: `http://127.0.0.1:${await freePort()}`,
    AWS_ACCESS_KEY_ID: 'unused',
    AWS_SECRET_ACCESS_KEY: 'unused',
    AWS_REGION: 'us-east-1',
  };
});

afterAll(async () => {
  await Promise.all([gate.close(), out.stop(), ...witnesses.map(({ stop }) => stop())]);
  await rm(dir, { recursive: true });
});

const refund = async () => agent.settled(await agent.refund(gate.shop.addOrder(), 5));
const audit = (...args) => gate.cli(['audit', ...args]);
const metrics = async () => (await fetch(`${gate.url}/metrics`)).text();
const forkAlerts = () => out.hooks('alerts').filter(({ data }) => data.alert.kind === 'fork');
const saying = (code, pattern) => ({ code, stdout: expect.stringMatching(pattern) });
const linesOf = ({ stdout }) => stdout.trimEnd().split('\n');

/** Checks the evidence, or else the live log, with the bucket out of reach. */
async function verify(evidence?) {
  const path = join(dir, 'evidence');
  if (evidence) await writeFile(path, evidence);
  return gate.cli(['audit', 'verify', ...(evidence ? [path] : []), '--witnesses', file], noBucket);
}

it('says which key a witness must be given, and is cosigned by the clock once it has been', async () => {
  const key = gate.env.SECONDKEY_AUDIT_KEY;
  const { code, stdout } = await verify();
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Not witnessed/);
  expect(stdout).toContain(`have it add the log's key, ${key}`);
  for (const { addLog, addKey } of witnesses) {
    addLog(key);
    addKey(key);
  }
  await until('all have cosigned', async () => (await metrics()).match(/witness_up\S* 1/g)?.length === 3);
});

it('vouches for a fresh proof, an export and the live log', async () => {
  const proof = await audit('proof', (await refund()).id);
  early = await audit('export');
  expect([proof.stderr, early.stderr]).toEqual(['', '']);
  const vouched = /^Valid.*Cannot read the anchors.*quorum of witnesses vouches.*cosigned at.*Not covered/s;
  for (const evidence of [proof.stdout, early.stdout, undefined])
    expect(await verify(evidence)).toMatchObject(saying(0, vouched));

  const path = join(dir, 'early.jsonl');
  await writeFile(path, early.stdout);
  expect(await audit('verify', path)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('--witnesses'),
  });
});

it('refuses an export that is stripped or cut', async () => {
  const lines = linesOf(early);
  expect(await verify(lines.slice(0, -1).join('\n'))).toMatchObject(
    saying(1, /no cosignatures, so it was cut/),
  );
  expect(await verify(lines.toSpliced(-2, 1).join('\n'))).toMatchObject(saying(1, /^Tampered.*are here/s));
});

it('goes on with one silent witness, and with two runs calls and says what a proof lacks', async () => {
  const [a, b] = witnesses;
  a.freeze();
  expect(await verify((await audit('proof', (await refund()).id)).stdout)).toMatchObject(
    saying(0, /a did not cosign/),
  );

  b.freeze();
  await until('b is shown as down', async () => /witness_up\S*"b"\S* 0/.test(await metrics()));
  const action = await refund();
  expect(action.status).toBe('executed');
  const proof = await audit('proof', action.id);
  expect(proof).toMatchObject({ code: 0, stderr: expect.stringContaining('b does not answer in time') });
  expect(await verify(proof.stdout)).toMatchObject(saying(1, /^Not witnessed.*no quorum covers entries/s));

  a.thaw();
  b.thaw();
  expect(await verify()).toMatchObject({ code: 0 });
  expect(await metrics()).toMatch(/witness_forks\S* 0/);
});

it('goes on after a restart, and with a new audit key once the witnesses have it', async () => {
  await gate.stop();
  await gate.start();
  await refund();
  expect(await verify()).toMatchObject({ code: 0 });

  const found = (await readdir(gate.dir, { recursive: true })).find((path) => path.endsWith('trusted.json'));
  const env = { SECONDKEY_KEYS: join(gate.dir, found, '..') };
  for (const step of ['add', 'use'])
    await until(
      `keys ${step} succeeds`,
      async () => (await gate.cli(['keys', step, 'audit'], env)).code === 0,
    );
  const wanted = /answers 403: have it add the log's key, ([^\s"]+)/;
  const [, key] = await until('the new key is asked for', () => wanted.exec(gate.process('audit').log));
  for (const { addKey } of witnesses) addKey(key);
  expect(await verify((await audit('proof', (await refund()).id)).stdout)).toMatchObject({ code: 0 });
  expect(await verify()).toMatchObject({ code: 0 });
  expect(forkAlerts()).toEqual([]);
});

it('exposes a log that is rolled back and rewritten with the audit key and the database', async () => {
  const before = linesOf(await audit('export', '--whole')).map((line) => JSON.parse(line));
  const { tree: seen, lines } = parseCosigned(before.pop().cosigned.checkpoint);
  await gate.logged(await refund());
  await gate.logged(await refund());
  expect(await verify()).toMatchObject({ code: 0 });

  // The two refunds vanish, and the cosignatures from just before them are put back.
  const tree = new Frontier();
  for (const { entry } of before) tree.append(leafHash(entry));
  await gate.asOwner(['audit'], async (sql) => {
    await sql(`DELETE FROM audit.entries WHERE seq >= ${tree.size}`);
    await sql(
      `UPDATE audit.head SET size = ${tree.size}, hash = '${leafHash(before.at(-1).entry)}', frontier = '{${tree.hashes}}'`,
    );
    await sql(`UPDATE audit.cosigned SET size = ${seen.size}, root = '${seen.root}', lines = '${lines}'`);
  });
  expect(await verify()).toMatchObject(saying(1, /^Tampered.*and the log has only/s));

  await refund();
  await refund();
  const madeUp = await refund();
  await gate.logged(madeUp);
  const [proof, exported] = [await audit('proof', madeUp.id), await audit('export')];
  // The audit key and the anchors that it makes find nothing wrong.
  expect(await audit('verify')).toMatchObject({ code: 0 });
  for (const evidence of [undefined, proof.stdout, exported.stdout])
    expect(await verify(evidence)).toMatchObject(saying(1, /^Tampered.*has seen other entries/s));

  const { shortfall: _, ...cosigned } = JSON.parse(linesOf(exported).at(-1)).cosigned;
  const hushed = linesOf(exported).with(-1, JSON.stringify({ cosigned }));
  expect(await verify(hushed.join('\n'))).toMatchObject(saying(1, /may be rewritten/));
});

it('raises one security alert for each witness, however often they refuse', async () => {
  const count = () => forkAlerts().reduce((sum, { data }) => sum + data.alert.count, 0);
  await until('the alerts have come', () => count() >= 3);
  expect(await metrics()).toMatch(/witness_forks\S* 3/);
  await gate.stop();
  await gate.start();
  expect(await verify()).toMatchObject({ code: 1 });
  const [{ raised }] = await gate.asOwner(['audit'], (sql) =>
    sql("SELECT sum(greatest(collapsed, 1))::int AS raised FROM notifier.deliveries WHERE subject = 'fork'"),
  );
  expect(raised).toBe(3);
});
