import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { gateOptions } from '../../packages/sdk/src/claude.ts';
import { freePort, ok, unique, until } from '../support/index.ts';
import { filesHolding } from '../support/remains.ts';
import { callbacks, eventFor, useTool } from './host.ts';
import {
  actionsOf,
  agent,
  bash,
  callOf,
  clientOf,
  gate,
  hosts,
  hung,
  pending,
  retryOf,
  reviewer,
  stateDir,
} from './fixture.ts';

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
    // The host keeps its own check of a read.
    const read = callOf('Glob', { pattern: '*.md' }, session);
    expect(await useTool(patient, read)).toEqual({ decision: undefined, ran: read.tool_input, told: '' });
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
    if (name === 'endpoint') await sleep(1500);
    else await until('the hook has noted it', () => filesHolding(stateDir, first.id.slice(4)).length > 0);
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
    ['Bash', { error: 'Not run outside the sandbox: no rule allows it' }, 'failed'],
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

  test("ask about a read where the host's files cannot be seen", async () => {
    const elsewhere = gateOptions(
      clientOf(),
      { cwd: '/project', spawnClaudeCodeProcess() {} },
      { waitMs: 0, stateDir: gate.dir },
    );
    // The gate has no folder /project, so it is not on the host's machine.
    for (const fire of [callbacks(elsewhere), hosts.endpoint({ wait: 0 })])
      expect((await useTool(fire, bash('cat a.txt'))).told).toContain('could not tell');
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
