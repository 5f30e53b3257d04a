// The gate that these suites share, and the three ways in which Claude reaches it.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Secondkey } from '@secondkey/sdk';
import { afterAll, beforeAll } from 'vitest';
import { parse } from 'yaml';
import { gateOptions } from '../../packages/sdk/src/claude.ts';
import { TestGate, runCli, unique, until } from '../support/index.ts';
import { callbacks, commands, posts } from './host.ts';

export const root = join(import.meta.dirname, '../..');

export const gate = new TestGate('dev');
export const hung = createServer((socket) => socket.on('error', () => {})).unref();
export let agent, reviewer, stateDir;

beforeAll(async () => {
  await Promise.all([gate.open(), once(hung.listen(0, '127.0.0.1'), 'listening')]);
  stateDir = join(gate.dir, "Dana's notes");
  const example = parse(readFileSync(join(root, 'examples/coding-agents.yaml'), 'utf8'));
  await gate.setPolicy((policy) => {
    const rules = [{ id: 'hurry', verdict: 'ask', reason: 'urgent', expiresIn: '1s' }];
    const { probe, save_note } = policy.tools;
    Object.assign(policy, example, {
      tools: {
        ...example.tools,
        Bash: { ...example.tools.Bash, keepResult: 'whole' },
        probe,
        save_note: { ...save_note, parts: '[]' },
        Refund: {
          risk: 'write',
          run: 'agent',
          facts: { order: { url: '${SHOP_URL}/orders/{command}', pick: ['paid'] } },
        },
        Hurry: { risk: 'write', run: 'agent', rules },
      },
    });
  });
  agent = await gate.root.addPrincipal({ id: 'claude-code', kind: 'agent' });
  reviewer = await gate.root.addPrincipal({ id: 'dana', kind: 'person', roles: ['developer'] });
});
afterAll(async () => {
  hung.close();
  await gate.close();
});

export const callOf = (tool_name, tool_input, session_id = unique('session')) => ({
  session_id,
  tool_use_id: unique('toolu'),
  tool_name,
  tool_input,
});
// No two sessions make the same call, or one's rejection would answer the other's.
export const bash = (command, session = unique('session')) =>
  callOf('Bash', { command, description: `A command of ${session}` }, session);
export const retryOf = (call) => ({ ...call, tool_use_id: unique('toolu') });
export const actionsOf = async ({ session_id }) =>
  (await reviewer.list('?limit=200')).items.filter(({ context }) => context.runId === session_id);
export const pending = (call) =>
  until('the call is pending', async () =>
    (await actionsOf(call)).find(
      ({ status, args }) => status === 'pending' && args.command === call.tool_input.command,
    ),
  );
export const envOf = ({ url = gate.url, token = agent.token } = {}) => ({
  SECONDKEY_URL: url,
  SECONDKEY_TOKEN: token,
  CLAUDE_PROJECT_DIR: '/project',
});
export const clientOf = ({ url = gate.url, token = agent.token } = {}) => new Secondkey({ url, token });

export async function settingsFor({ wait = 20, gateTimeout = 20, ...who } = {}) {
  const dotenv = `${unique('agent')}.env`;
  const lines = Object.entries(envOf(who)).map((pair) => pair.join('='));
  writeFileSync(join(gate.dir, dotenv), lines.join('\n'));
  const flags = [
    '--wait',
    String(wait),
    `--gate-timeout=${gateTimeout}`,
    '--dotenv',
    dotenv,
    '--state-dir',
    stateDir,
  ];
  return JSON.parse((await runCli(['hook', '--print-settings', ...flags], {}, gate.dir)).stdout);
}

/** Each event gets a new adapter, process or request, so the host can carry nothing in memory. */
export const hosts = {
  adapter:
    ({ wait = 20, ...who } = {}) =>
    (...fired) =>
      callbacks(gateOptions(clientOf(who), { cwd: '/project' }, { waitMs: wait * 1000, stateDir }))(...fired),
  hook: async (options?) => commands(await settingsFor(options)),
  endpoint:
    ({ wait = 20, token = agent.token } = {}) =>
    (event, signal?) =>
      posts(`${gate.url}/hooks/claude?wait=${wait}`, token)(event, signal),
};
