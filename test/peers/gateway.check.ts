import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { todaysBundle } from '../support/cli.ts';
import { ok, TestGate, until } from '../support/index.ts';
import { Desk } from './desk.ts';
import { write } from './programs.ts';

const gate = new TestGate('dev');
const { shop } = gate;

beforeAll(async () => {
  await gate.open();
  await gate.setPolicy(({ tools }) => {
    tools.read_ticket = { ...tools.get_order, marks: { untrusted: 'true' } };
    const rules = [
      { id: 'exposed', after: ['untrusted'], verdict: 'block', reason: 'it has read outside text' },
    ];
    tools.send_note = { ...tools.save_note, rules: [...tools.save_note.rules, ...rules] };
  });
});
afterAll(() => gate.close());

const json = JSON.stringify;

/** How each host is pointed at the gateway, and how its model names a tool there. */
const hosts = {
  claude: {
    flags: ['--allowedTools', 'mcp__secondkey'],
    call: (tool, args) => ({ name: `mcp__secondkey__${tool}`, args }),
    connect(home, transport, { url, token }) {
      const server =
        transport === 'http'
          ? { type: 'http', url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } }
          : {
              command: process.execPath,
              args: [todaysBundle, 'mcp'],
              env: { SECONDKEY_URL: url, SECONDKEY_TOKEN: token },
            };
      write(join(home, 'mcp.json'), { mcpServers: { secondkey: { ...server, alwaysLoad: true } } });
    },
  },
  codex: {
    flags: [],
    call: (name, args) => ({ name, namespace: 'mcp__secondkey', args }),
    connect(home, transport, { url, token }) {
      const server =
        transport === 'http'
          ? `url = "${url}/mcp", http_headers = { Authorization = "Bearer ${token}" }`
          : `command = ${json(process.execPath)}, args = ${json([todaysBundle, 'mcp'])}, env = { SECONDKEY_URL = "${url}", SECONDKEY_TOKEN = "${token}" }`;
      const file = join(home, '.codex/config.toml');
      const entry = `mcp_servers.secondkey = { ${server}, required = true, startup_timeout_sec = 60, default_tools_approval_mode = "approve" }`;
      write(file, readFileSync(file, 'utf8').replace(/^mcp_servers.*/m, entry));
    },
  },
};

describe.each([
  ['claude', 'stdio'],
  ['claude', 'http'],
  ['codex', 'stdio'],
  ['codex', 'http'],
])('%s over %s', (host, transport) => {
  const desk = new Desk(host);
  const { flags, call, connect } = hosts[host];
  let team;

  beforeAll(() => desk.open());
  beforeEach(async () => {
    team = await gate.team();
    connect(desk.home, transport, team.agent);
  });
  afterAll(() => desk.close());

  const pending = (run) =>
    until(
      'a person is asked',
      async () => {
        expect(run.child.exitCode, run.output).toBeNull();
        return (await team.agent.list()).items.find(({ status }) => status === 'pending');
      },
      90_000,
    );

  test('a refund waits for a person, and a mark then blocks a note', async () => {
    const orderId = shop.addOrder();
    const run = desk.prompt(
      'REFUND_IT',
      [
        call('issue_refund', { orderId, amount: 300 }),
        call('send_note', { note: 'before' }),
        call('read_ticket', { orderId }),
        call('send_note', { note: 'after' }),
      ],
      ...flags,
    );
    await ok(team.support.approve(await pending(run)));
    expect(await run.ended, run.output).toBe(0);

    const { items } = await team.agent.list();
    expect(items.map(({ status }) => status)).toEqual(['blocked', 'executed', 'executed', 'executed']);
    expect(desk.model.told.REFUND_IT[0]).toMatch(/amount\W+300/);
    expect(desk.model.told.REFUND_IT[3]).toContain('it has read outside text');
    // Over HTTP, Claude Code sends nothing that names its session.
    const runId =
      host === 'claude' && transport === 'http'
        ? undefined
        : /"session_id":"([\w-]+)|session id: ([\w-]+)/.exec(run.output).findLast(Boolean);
    expect(items.map(({ context }) => context.runId)).toEqual(items.map(() => runId));
  });

  test('an interruption cancels the call, which can then not be approved', async () => {
    const orderId = shop.addOrder();
    const run = desk.prompt('STOP_IT', [call('issue_refund', { orderId, amount: 300 })], ...flags);
    const action = await pending(run);
    run.child.kill('SIGINT');
    await run.ended;
    expect(await team.support.settled(action)).toMatchObject({ status: 'cancelled' });
    expect((await team.support.approve(action)).status).toBe(409);
    expect(shop.callsWith(orderId)).toEqual([]);
  });
});
