// Follows docs/rollout.md, with the policy that it prints.
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parsePolicy } from '@secondkey/policy-file';
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { secrets } from './notifier/receivers.ts';
import { scrape } from './operating/support.ts';
import { Daemon, freePort, ok, TestGate, unique, until } from './support/index.ts';
import { paste } from './support/paste.ts';

const page = await readFile(new URL('../docs/rollout.md', import.meta.url), 'utf8');
const observing = /```yaml\n(.*?)```/s.exec(page)[1];
const [suggestCommand, historyCommand] = [...page.matchAll(/```sh\nsecondkey (.*)/g)].map(([, line]) =>
  line.split(' '),
);
const versionOf = (policy) => parsePolicy(policy, 'policy.yaml').version;

const tests = [
  'npm test',
  'npm run test',
  'npm test -- src/a.test.ts',
  'npm test | tail -20',
  'npm test -- src/b.test.ts',
];
const commands = ['ls', 'git status', 'cat README.md', ...tests, 'npm run build', 'terraform destroy'];

const gate = new TestGate('kafka', inject('servers'));
const alerts = [];
const receiver = createServer((request, response) => {
  void text(request)
    .then((alert) => alerts.push(alert))
    .finally(() => response.end());
});
let dir, notifier, team;

beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  dir = await mkdtemp(join(tmpdir(), 'secondkey-rollout-'));
  const webhook = { url: `http://127.0.0.1:${receiver.address().port}/`, secret: '${WEBHOOK_SECRET}' };
  gate.env.SECONDKEY_NOTIFIER = join(dir, 'notifier.yaml');
  const routes = [{ id: 'alerts', events: ['security'], webhook }];
  await writeFile(gate.env.SECONDKEY_NOTIFIER, JSON.stringify({ version: 1, routes }));
  Object.assign(gate.env, secrets);
  await gate.open({ policy: observing });
  notifier = new Daemon(['serve', 'notifier'], gate.env, gate.dir, await freePort());
  await notifier.start();
  team = await gate.team();
}, 240_000);

afterAll(async () => {
  await notifier?.stop('SIGKILL');
  await gate.close();
  receiver.close();
  await rm(dir, { recursive: true });
});

const propose = (command) => team.agent.propose('Bash', { command }, { workspace: '/work', cwd: '/work' });

/** Has a reviewer approve whatever asks. */
async function run(command) {
  const action = await propose(command);
  if (action.status === 'pending') await ok(team.support.approve(action));
  const nonce = unique('nonce').padEnd(32, '0');
  await ok(team.agent.post(action, 'claim', { nonce }));
  await gate.logged(await ok(team.agent.post(action, 'result', { nonce, outcome: 'executed' })));
  return action;
}

const changes = async () => (await ok(gate.root.send('GET', '/v1/policy/history'))).items;
const inForce = (policy) =>
  until('it is in force', async () => (await changes())[0]?.version === versionOf(policy));
const enact = (policy) => gate.writePolicy(policy).then(() => inForce(policy));

async function cli(...args) {
  const { code, stdout, stderr } = await gate.cli(args);
  expect(code, stderr).toBe(0);
  return stdout;
}

test('a team observes, takes a suggestion, enforces, and finds each change in the history', async () => {
  for (const command of commands) expect((await run(command)).status).toBe('approved');
  expect((await ok(team.admin.send('GET', '/v1/stats'))).observed).toEqual(
    expect.arrayContaining([
      { tool: 'Bash', rule: 'runs-code', asked: 6, blocked: 0 },
      { tool: 'Bash', rule: 'destroys', asked: 0, blocked: 1 },
    ]),
  );
  expect((await scrape(gate)).value('policy_observed{scope="file"}')).toBe(1);
  await until('the alert comes', () =>
    alerts.some((alert) => alert.includes('only observes the whole policy')),
  );
  expect(await cli(...suggestCommand)).toContain('No suggestions');

  const oneRule = observing.replace('reason: runs code\n', '$&        mode: enforce\n');
  await enact(oneRule);
  for (const command of tests) expect((await run(command)).status).toBe('pending');
  const printed = await cli(...suggestCommand);
  expect(printed).toContain('5 calls of "Bash" were approved');
  expect(printed).toContain('reviews go from 11 to 1');
  const suggested = paste(oneRule, printed);
  await enact(suggested);

  const enforcing = suggested.replace('mode: observe\n', '');
  await enact(enforcing);
  const verdicts = await Promise.all(['npm test', 'npm run build', 'terraform destroy'].map(propose));
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['allow', 'ask', 'block']);

  const history = JSON.parse(await cli(...historyCommand, '--json')).reverse();
  expect(history.map(({ version }) => version)).toEqual(
    [observing, oneRule, suggested, enforcing].map(versionOf),
  );
  expect(history.map(({ switchedOff }) => switchedOff?.file)).toEqual([
    true,
    undefined,
    undefined,
    undefined,
  ]);
  expect(history[1].diff).toContain('\n+        mode: enforce\n');
  expect(history[2].diff).toMatch(/\n\+ +- id: approved-/);
  expect(await cli(...historyCommand)).toContain('│ -mode: observe\n');
  for (const stranger of [team.admin, team.agent])
    expect((await stranger.send('GET', '/v1/policy/history')).status).toBe(403);
}, 240_000);

test('a return is a change, as is one made in an outage, and a restart or a replica is none', async () => {
  const [a, b] = ['a', 'b'].map((name) => `# ${name}\n${observing}`);
  await enact(a);
  const known = (await changes()).length;
  await gate.stop('policy');
  await gate.writePolicy(b);
  await gate.start('policy');
  await inForce(b);

  await gate.stop('approval');
  for (const policy of [a, b]) {
    const from = gate.process('policy').log.length;
    await gate.writePolicy(policy);
    await until('it is taken', () => gate.process('policy').log.includes(versionOf(policy), from));
  }
  const replica = await gate.copyOf('policy');
  onTestFinished(() => replica.stop('SIGKILL'));
  await Promise.all([replica.start(), gate.start('approval')]);
  await until('both are logged', async () => (await changes()).length >= known + 3);
  await enact(a);

  const all = await changes();
  expect(all.slice(0, -known).map(({ version }) => version)).toEqual([a, b, a, b].map(versionOf));
  const logged = (await gate.log()).filter(({ statement }) => statement.type === 'secondkey.enactment.v1');
  expect(logged).toHaveLength(all.length);
  const first = await ok(gate.root.send('GET', '/v1/policy/history?limit=3'));
  const rest = await ok(gate.root.send('GET', `/v1/policy/history?cursor=${first.nextCursor}`));
  expect([...first.items, ...rest.items]).toEqual(all);
  await gate.anchor();
  await cli('audit', 'verify');
}, 240_000);
