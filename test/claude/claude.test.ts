import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callKey, Secondkey } from '@secondkey/sdk';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { gateOptions } from '../../packages/sdk/src/claude.ts';
import { runSample, samples } from '../../packages/sdk/test/samples.ts';
import { freePort, TestGate, ok, runCli, unique, until } from '../support/index.ts';
import { callbacks, commands, eventFor, posts, shell, useTool } from './host.ts';

const root = join(import.meta.dirname, '../..');
const hookLines = ['secondkey-hook.cjs', 'secondkey.js hook'].map(
  (entry) => `'${process.execPath}' '${root}'/dist/${entry}`,
);
const [waitSample, pauseSample] = samples('docs/integrations/claude.md');

const gate = new TestGate('dev');
const hung = createServer((socket) => socket.on('error', () => {})).unref();
let agent, reviewer, stateDir;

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

const callOf = (tool_name, tool_input, session_id = unique('session')) => ({
  session_id,
  tool_use_id: unique('toolu'),
  tool_name,
  tool_input,
});
// No two sessions make the same call, or one's rejection would answer the other's.
const bash = (command, session = unique('session')) =>
  callOf('Bash', { command, description: `A command of ${session}` }, session);
const retryOf = (call) => ({ ...call, tool_use_id: unique('toolu') });
const actionsOf = async ({ session_id }) =>
  (await reviewer.list('?limit=200')).items.filter(({ context }) => context.runId === session_id);
const pending = (call) =>
  until('the call is pending', async () =>
    (await actionsOf(call)).find(
      ({ status, args }) => status === 'pending' && args.command === call.tool_input.command,
    ),
  );
const envOf = ({ url = gate.url, token = agent.token } = {}) => ({
  SECONDKEY_URL: url,
  SECONDKEY_TOKEN: token,
  CLAUDE_PROJECT_DIR: '/project',
});
const clientOf = ({ url = gate.url, token = agent.token } = {}) => new Secondkey({ url, token });

async function settingsFor({ wait = 20, gateTimeout = 20, ...who } = {}) {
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
const hosts = {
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

describe.concurrent.each(Object.keys(hosts))('the %s', (name) => {
  const host = hosts[name];
  let patient, hasty;
  beforeAll(async () => {
    [patient, hasty] = await Promise.all([host(), host({ wait: 0 })]);
  });

  test.skipIf(name === 'endpoint')('case 1: denies in time when the gate is closed or hung', async () => {
    const ports = [await freePort(), hung.address().port];
    const tries = ports.map(async (port) =>
      useTool(await host({ wait: 0, url: `http://127.0.0.1:${port}` }), bash('git status')),
    );
    for (const use of await Promise.all(tries)) expect(use.decision).toBe('deny');
  });

  test('case 12: of one turn, runs the approved calls and the read, and not the rejected one', async () => {
    const session = unique('session');
    const [a, b, c] = ['make a', 'make b', 'make c'].map((command) => bash(command, session));
    const uses = [a, b, c].map((call) => useTool(patient, call));
    expect((await useTool(patient, callOf('Read', { file_path: '/project/a' }, session))).decision).toBe(
      'allow',
    );
    await ok(reviewer.approve(await pending(c)));
    await ok(reviewer.reject(await pending(b), 'Not on a Friday'));
    await ok(reviewer.approve(await pending(a)));

    expect(await Promise.all(uses)).toEqual([
      { decision: 'allow', ran: a.tool_input, told: '' },
      { decision: 'deny', told: expect.stringContaining('Not on a Friday') },
      { decision: 'allow', ran: c.tool_input, told: '' },
    ]);
    const ended = (await actionsOf(a)).map(({ status, result }) => `${status} ${result?.stdout}`);
    expect(ended.toSorted()).toEqual([
      'executed done',
      'executed done',
      'executed undefined',
      'rejected undefined',
    ]);
  });

  test("runs a reviewer's edit of a sub-agent's call, and says so", async () => {
    const call = { ...bash('rm -r /build /cache'), agent_id: 'worker' };
    const use = useTool(patient, call);
    const edited = await ok(reviewer.edit(await pending(call), { command: 'rm -r /build' }));
    expect(await use).toMatchObject({
      ran: { ...call.tool_input, command: 'rm -r /build' },
      told: expect.stringContaining('from "rm -r /build /cache" to "rm -r /build"'),
    });
    expect((await agent.read(edited)).status).toBe('executed');
  });

  test("denies what is blocked, expired, run by the executor, or asked with an admin's token", async () => {
    const asAdmin = await host({ token: gate.root.token });
    const uses = await Promise.all([
      useTool(patient, bash('cat .env')),
      useTool(patient, callOf('Hurry', {})),
      useTool(patient, callOf('save_note', { text: name })),
      useTool(asAdmin, bash('git status')),
    ]);
    expect(uses).toEqual(
      [/holds secrets/, /expired/, /The call ran.*\nResult: /, /agent/].map((words) => ({
        decision: 'deny',
        told: expect.stringMatching(words),
      })),
    );
  });

  test('case 1: answers pending, and a later try with a new id uses that one approval once', async () => {
    const call = bash('make deploy');
    expect(await useTool(hasty, call)).toEqual({
      decision: 'deny',
      told: expect.stringMatching(/waiting for/),
    });
    const reordered = {
      ...retryOf(call),
      tool_input: { description: call.tool_input.description, command: 'make deploy' },
    };
    expect((await useTool(hasty, reordered)).decision).toBe('deny');
    await ok(reviewer.approve(await pending(call)));

    expect((await useTool(hasty, retryOf(call))).decision).toBe('allow');
    for (const replay of [call, reordered]) expect((await useTool(hasty, replay)).decision).toBe('deny');
    expect(await actionsOf(call)).toMatchObject([{ status: 'executed' }]);
    expect((await useTool(hasty, retryOf(call))).decision).toBe('deny');
    expect(await actionsOf(call)).toMatchObject([{ status: 'pending' }, { status: 'executed' }]);
  });

  test('tells a later try of a rejection in between', async () => {
    const call = bash('make clean');
    await useTool(hasty, call);
    await ok(reviewer.reject(await pending(call), 'Keep the cache'));
    expect((await useTool(hasty, retryOf(call))).told).toContain('Keep the cache');
  });

  test('allows a raced and replayed call once', async () => {
    const call = bash('make release');
    const race = Promise.all([1, 2, 3].map(() => useTool(patient, call)));
    await ok(reviewer.approve(await pending(call)));
    const uses = [...(await race), await useTool(patient, call)];
    expect(uses.filter(({ decision }) => decision !== 'deny')).toMatchObject([{ decision: 'allow' }]);
    expect(await actionsOf(call)).toMatchObject([{ status: 'executed' }]);
  });

  test('settles a call that the host refused, or said nothing of, and no other', async () => {
    const session = unique('session');
    const calls = ['ls a', 'ls b', 'ls c'].map((command) => bash(command, session));
    for (const call of calls) await patient(eventFor('PreToolUse', call));
    const tool_calls = [
      { ...calls[0], tool_response: 'Permission to use Bash with command ls a has been denied.' },
      { ...calls[1], tool_response: 'b' },
    ];
    await patient(eventFor('PostToolBatch', { session_id: session, tool_calls }));
    expect((await actionsOf(calls[0])).map(({ status }) => status)).toEqual([
      'executing',
      'unknown',
      'failed',
    ]);
  });

  test('cancels the request on an interruption, and asks anew on the next try', async () => {
    const call = bash('make install');
    const escape = new AbortController();
    const waiting = patient(eventFor('PreToolUse', call), escape.signal).catch(() => {});
    const first = await pending(call);
    // The hook has to hear of the request too.
    await sleep(1500);
    escape.abort();
    await waiting;
    expect((await agent.settled(first)).status).toBe('cancelled');
    await until('it asks anew', async () => /waiting for/.test((await useTool(hasty, retryOf(call))).told));
  });

  test('records a failure without guessing', async () => {
    const call = bash('ls');
    expect((await useTool(patient, call, { error: 'Interrupted', is_interrupt: true })).told).toMatch(
      /Nobody/,
    );
    expect(await actionsOf(call)).toMatchObject([{ status: 'unknown', result: { error: 'Interrupted' } }]);
  });
});

describe.concurrent('the shared rules', () => {
  test.each([
    ['Bash', { error: 'Exit code 1\nno such file' }, 'executed'],
    ['Read', { error: 'File does not exist.' }, 'failed'],
    ['Read', { tool_response: 'a\0b' }, 'executed'],
    ['Read', { tool_response: 'x'.repeat(3_000_000) }, 'executed'],
  ])('report %s, case %#', async (tool, after, status) => {
    const call = callOf(tool, { command: 'ls', file_path: 'a' });
    await useTool(hosts.adapter(), call, after);
    expect(await actionsOf(call)).toMatchObject([{ status }]);
  });

  test('keep only the hash of what was read, in the action and in the log', async () => {
    const call = callOf('Read', { file_path: 'a' });
    await useTool(hosts.adapter(), call, { tool_response: 'hunter2' });
    const [action] = await actionsOf(call);
    expect(action.result).toEqual({ sha256: createHash('sha256').update('"hunter2"').digest('hex') });
    expect(JSON.stringify(await gate.logged(action))).not.toContain('hunter2');
  });

  test('deny long before the wait is over when the gate is closed or hung', async () => {
    for (const port of [await freePort(), hung.address().port]) {
      const fire = await hosts.hook({ wait: 300, gateTimeout: 1, url: `http://127.0.0.1:${port}` });
      expect((await useTool(fire, bash('ls'))).told).toContain('the gate does not answer');
    }
  });

  test('deny when notes cannot be kept, and warn of a call that was never allowed', async () => {
    const options = gateOptions(clientOf(), {}, { stateDir: join(gate.dir, 'policy.yaml') });
    expect((await useTool(callbacks(options), bash('ls'))).told).toContain('ENOTDIR');
    const { systemMessage } = await hosts.adapter()(eventFor('PostToolUse', bash('ls')));
    expect(systemMessage).toContain('no note of allowing it');
  });

  test('clear away old sessions, and nothing else', async () => {
    const dir = join(gate.dir, 'old');
    const [old, recent] = ['0', '1'].map((digit) => `session-${digit.repeat(64)}`);
    for (const name of [old, recent, 'mine']) mkdirSync(join(dir, name), { recursive: true });
    for (const name of [old, 'mine']) utimesSync(join(dir, name), 0, 0);
    await useTool(callbacks(gateOptions(clientOf(), { cwd: '/project' }, { stateDir: dir })), bash('ls'));
    expect(readdirSync(dir)).not.toContain(old);
    expect(readdirSync(dir)).toEqual(expect.arrayContaining([recent, 'mine']));
  });
});

describe.concurrent('pausing', () => {
  const pausing = (options = {}) =>
    gateOptions(clientOf(), options, { pause: ['Bash'], waitMs: 0, stateDir });

  test('canUseTool denies a call whose defer was ignored, and passes an allowed one once', async () => {
    const options = pausing({ settings: { permissions: { ask: ['Write'] } } });
    expect(options.settings.permissions.ask).toEqual(['Write', 'Bash']);
    const call = bash('make site');
    const decide = async (event) =>
      (await callbacks(options)(eventFor('PreToolUse', event))).hookSpecificOutput.permissionDecision;
    const permit = async ({ tool_use_id: toolUseID }) =>
      (await options.canUseTool('Bash', call.tool_input, { toolUseID })).behavior;

    expect([await decide(call), await permit(call)]).toEqual(['defer', 'deny']);
    expect(await decide({ ...bash('make site'), agent_id: 'worker' })).toBe('deny');
    await ok(reviewer.approve(await pending(call)));
    const retry = retryOf(call);
    expect([await decide(retry), await permit(retry), await permit(retry)]).toEqual([
      'allow',
      'allow',
      'deny',
    ]);
    expect(await actionsOf(call)).toHaveLength(1);
  });

  test('resumes a call that was proposed without its place, as by the first release', async () => {
    const call = bash('make old');
    const proposal = { tool: 'Bash', args: call.tool_input, context: { runId: call.session_id } };
    await clientOf().propose(proposal, { key: callKey('claude', call.session_id, call.tool_use_id) });
    await ok(reviewer.approve(await pending(call)));
    expect((await useTool(callbacks(pausing()), call)).decision).toBe('allow');
  });

  test.each([
    [{ allowedTools: ['Read', 'Bash(git *)'] }, "'Bash(git *)'"],
    [{ permissionMode: 'bypassPermissions' }, 'permissionMode'],
    [{ settings: 'settings.json' }, 'settings'],
  ])('refuses %j', (options, words) => expect(() => pausing(options)).toThrow(words));
});

describe.concurrent.each(hookLines)('%s exits 2', (hookLine) => {
  const event = JSON.stringify(eventFor('PreToolUse', bash('ls')));
  const start = (flags = '', options = {}) =>
    shell(`exec ${hookLine} --state-dir notes --gate-timeout 20 ${flags}`, {
      cwd: gate.dir,
      env: envOf(),
      ...options,
    });
  const blocked = (words) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });

  test('on input that never ends', async () => {
    expect(await start().ended).toEqual(blocked('did not end'));
  });

  test.each([
    ['an unknown flag', '--wiat 5', event, 'nknown option'],
    ['a bad wait', '--wait soon', event, 'number'],
    ['a missing dotenv file', '--dotenv absent', event, 'Cannot read absent'],
    ['cut-off input', '', event.slice(0, -9), 'JSON'],
    ['another event', '', '{"hook_event_name":"Stop"}', 'hook_event_name'],
    ['too much input', '', ' '.repeat(33 * 1024 * 1024), 'over'],
  ])('on %s', async (_what, flags, input, words) => {
    const { child, ended } = start(flags);
    child.stdin.end(input);
    expect(await ended).toEqual(blocked(words));
  });

  test("without a token, even beside the dev admin's", async () => {
    const cwd = join(gate.dir, 'project');
    mkdirSync(join(cwd, '.secondkey/dev'), { recursive: true });
    writeFileSync(join(cwd, '.secondkey/dev/env'), readFileSync(join(gate.dir, 'data/env')));
    const { child, ended } = start('', { cwd, env: {} });
    child.stdin.end(event);
    expect(await ended).toEqual(blocked("an agent's SECONDKEY_TOKEN"));
  });

  test('on an uncaught exception', async () => {
    const fault = "process.on('newListener', (name) => name === 'SIGTERM' && setImmediate(() => null.x))";
    writeFileSync(join(gate.dir, 'fault.cjs'), fault);
    const { ended } = start('', { env: { ...envOf(), NODE_OPTIONS: '--require ./fault.cjs' } });
    expect(await ended).toEqual(blocked('TypeError'));
  });

  test('on a signal during the wait', async () => {
    const call = bash('make docs');
    const { child, ended } = start();
    child.stdin.end(JSON.stringify(eventFor('PreToolUse', call)));
    await pending(call);
    child.kill('SIGTERM');
    expect(await ended).toEqual(blocked('SIGTERM'));
  });

  test('when the program in the printed settings is missing', async () => {
    const [{ command, ...rest }] = (await settingsFor({ wait: 60 })).hooks.PreToolUse[0].hooks;
    expect(rest).toMatchObject({ type: 'command', timeout: 90, onFailure: 'block' });
    for (const part of [process.execPath, 'secondkey-hook.cjs'])
      expect((await shell(command.replace(part, `${part}.gone`)).ended).code).toBe(2);
  });
});

describe.concurrent('the docs', () => {
  /** Each run has a home of its own, so it has no notes from an earlier one. */
  async function run(sample, { token }, session?) {
    const code = sample
      .replace('@anthropic-ai/claude-agent-sdk', './host.ts')
      .replace('process.argv[2]', JSON.stringify(session));
    const env = { ...envOf({ token }), HOME: join(gate.dir, unique('home')) };
    return (await runSample(code, env, { resolveDir: import.meta.dirname })).trim();
  }

  async function approveNext({ id }) {
    const next = async () => (await reviewer.list(`?status=pending&agent=${id}`)).items[0];
    await ok(reviewer.approve(await until('the sample has asked', next)));
  }

  test('the first sample waits for an approval', async () => {
    const own = await gate.root.addPrincipal({ id: 'waiter', kind: 'agent' });
    const printed = run(waitSample, own);
    await approveNext(own);
    expect(await printed).toBe('Ran make deploy');
  });

  test('the second pauses, and of two new processes that resume it one runs the call', async () => {
    const own = await gate.root.addPrincipal({ id: 'pauser', kind: 'agent' });
    const [, session] = /^Paused: (.+)$/.exec(await run(pauseSample, own));
    expect(await run(pauseSample, own, session)).toBe(`Paused: ${session}`);
    await approveNext(own);
    const printed = await Promise.all([run(pauseSample, own, session), run(pauseSample, own, session)]);
    expect(printed.filter((line) => line === 'Ran make deploy')).toHaveLength(1);
  });

  test("the samples, the adapter and the hook's JSON fit the SDK's published types", async () => {
    const fire = await hosts.hook();
    const answer = await fire(eventFor('PreToolUse', bash('ls')));
    const contract = `
      import type { HookInput, HookJSONOutput, Settings } from '@anthropic-ai/claude-agent-sdk';
      export const settings: Settings = ${JSON.stringify(await settingsFor())};
      export const input: HookInput = ${JSON.stringify(eventFor('PreToolUse', bash('ls')))};
      export const output: HookJSONOutput = ${JSON.stringify(answer)};
      // @ts-expect-error The types are really there.
      export const wrong: HookJSONOutput = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'no' } };`;
    const cwd = join(gate.dir, 'types');
    mkdirSync(cwd);
    [waitSample, pauseSample, contract].forEach((code, index) =>
      writeFileSync(join(cwd, `${index}.ts`), code),
    );
    const paths = Object.entries({
      'secondkey/sdk': join(root, 'packages/sdk/src/index.ts'),
      'secondkey/sdk/claude': join(root, 'packages/sdk/src/claude.ts'),
      '@secondkey/protocol': join(root, 'packages/protocol/src/index.ts'),
      '@anthropic-ai/claude-agent-sdk': join(root, 'node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts'),
    }).map(([name, path]) => [name, [path]]);
    const compilerOptions = {
      paths: Object.fromEntries(paths),
      typeRoots: [join(root, 'node_modules/@types')],
    };
    writeFileSync(
      join(cwd, 'tsconfig.json'),
      JSON.stringify({ extends: join(root, 'tsconfig.base.json'), compilerOptions }),
    );
    const tsc = shell(`'${root}/node_modules/.bin/tsc'`, { cwd, env: { PATH: process.env.PATH } });
    expect(await tsc.ended).toMatchObject({ code: 0, stdout: '' });
  });
});

test('case 1: each denies a call that policy has not judged', async () => {
  // Facts that never come hold the verdict back, as a policy service that is down does.
  await gate.setPolicy((policy) => {
    const facts = { slow: { url: `http://127.0.0.1:${hung.address().port}/` } };
    policy.tools.Read = { risk: 'read', run: 'agent', facts };
  });
  const tries = Object.values(hosts).map(async (host) =>
    useTool(await host({ wait: 0 }), callOf('Read', {})),
  );
  for (const use of await Promise.all(tries)) expect(use.decision).toBe('deny');
});
