import { beforeAll, describe, expect, test } from 'vitest';
import { hosts as programs } from '../../packages/hosts/src/index.ts';
import { gateOptions } from '../../packages/sdk/src/claude.ts';
import { answerHook } from '../../packages/sdk/src/hooks/answer.ts';
import { folderStore } from '../../packages/sdk/src/hooks/folder-store.ts';
import { freePort, ok } from '../support/index.ts';
import {
  actionsOf,
  agent,
  callOf,
  clientOf,
  gate,
  hosts,
  pending,
  retryOf,
  reviewer,
  stateDir,
} from './fixture.ts';
import { callbacks, eventFor, useTool } from './host.ts';

const destroy = { command: 'terraform destroy' };
const rules = [
  { id: 'destroys', when: 'args.command.contains("destroy")', verdict: 'block', reason: 'it destroys' },
  {
    id: 'busy',
    when: 'args.command == "ls"',
    over: { max: 1, window: '1h' },
    verdict: 'ask',
    reason: 'often',
  },
];
async function setMode(mode) {
  const facts = { order: { url: `http://127.0.0.1:${await freePort()}/` } };
  await gate.setPolicy(({ tools, defaults }) => {
    const [read, write] = ['read', 'write'].map((risk) => ({ risk, run: 'agent', mode }));
    defaults.reviewers = ['developer'];
    Object.assign(tools, {
      Bash: write,
      Switched: write,
      Watched: { ...read, rules },
      Unread: { ...read, facts },
    });
  });
}

describe('a tool that is only observed', () => {
  beforeAll(() => setMode('observe'));

  test('gets no opinion, is recorded, and shows in the figures, the lists and the CLI', async () => {
    const fire = hosts.endpoint();
    const calls = [destroy, { command: 'ls' }, { command: 'ls' }].map((args) => callOf('Watched', args));
    for (const call of [...calls, callOf('Unread', {})])
      expect(await useTool(fire, call)).toEqual({ decision: undefined, ran: call.tool_input, told: '' });
    const [action] = await actionsOf(calls[0]);
    expect(action).toMatchObject({ status: 'executed', verdict: 'allow', observed: { verdict: 'block' } });

    expect((await ok(reviewer.send('GET', '/v1/stats'))).observed).toEqual([
      { tool: 'Unread', rule: 'facts_unavailable', asked: 0, blocked: 1 },
      { tool: 'Watched', rule: 'busy', asked: 1, blocked: 0 },
      { tool: 'Watched', rule: 'destroys', asked: 0, blocked: 1 },
    ]);
    const runsOf = async (query) => (await reviewer.list(query)).items.map(({ context }) => context.runId);
    expect(await runsOf('?observed=ask')).toEqual([calls[2].session_id]);
    expect(await runsOf('?observedRule=destroys')).toEqual([calls[0].session_id]);
    expect((await ok(reviewer.send('GET', '/v1/observing'))).observing.tools).toContain('Watched');
    const shown = await gate.cli(['actions', 'show', action.id, '--token', reviewer.token]);
    expect(shown.stdout).toContain('Observed and not enforced: policy would have blocked it');
  });

  test.each(Object.keys(programs))('is left to %s, with no guard', async (name) => {
    const host = programs[name];
    const event = eventFor(host.events[0], callOf('Bash', destroy));
    const prober = () => ({ outside: '/outside', network: 'net', files: [], variables: [] });
    const storeFor = (session) => folderStore(stateDir, session);
    const options = { waitMs: 20_000, storeFor, prober, context: { workspace: '/project' } };
    expect(await answerHook(clientOf(), host, event, options)).toEqual({});
    expect(await actionsOf(event)).toMatchObject([{ status: 'executing', observed: { verdict: 'ask' } }]);
  });

  test("that may pause is left to the caller's own canUseTool", async () => {
    const canUseTool = async () => ({ behavior: 'deny', message: 'the user said no' });
    const options = gateOptions(clientOf(), { canUseTool }, { pause: ['Bash'], stateDir });
    const call = callOf('Bash', destroy);
    await callbacks(options)(eventFor('PreToolUse', call));
    expect(await options.canUseTool('Bash', destroy, { toolUseID: call.tool_use_id })).toEqual(
      await canUseTool(),
    );
  });

  test('is enforced from the moment of the switch, and a review outlasts a switch back', async () => {
    const claim = ({ id }) => agent.send('POST', `/v1/actions/${id}/claim`, { nonce: 'n'.repeat(32) });
    const [blocked, asked] = await Promise.all([
      agent.propose('Watched', destroy),
      agent.propose('Switched', {}),
    ]);
    expect([blocked.status, asked.status]).toEqual(['approved', 'approved']);
    await setMode('enforce');
    await Promise.all([claim(blocked), claim(asked)]);
    const latest = ({ id }) => clientOf().wait(id, { waitMs: 20_000, until: 'pending' });
    expect(await latest(blocked)).toMatchObject({ status: 'blocked', code: 'policy_rule' });
    const again = await latest(asked);
    expect(again).toMatchObject({ status: 'pending', supersedes: asked.id });

    await setMode('observe');
    await claim(again);
    expect((await latest(again)).status).toBe('pending');
    await ok(reviewer.approve(again));
    await ok(claim(again));
  });
});

describe('a command of which only a part is observed', () => {
  beforeAll(() =>
    gate.setPolicy(({ tools, defaults }) => {
      defaults.reviewers = ['developer'];
      const enforce = (id, when, verdict) => ({ id, when, verdict, reason: id, mode: 'enforce' });
      tools.Bash = {
        risk: 'write',
        run: 'agent',
        mode: 'observe',
        rules: [
          enforce('unconfined', 'args.command == "make" && !context.confined', 'block'),
          enforce('deploys', 'args.command == "deploy"', 'ask'),
        ],
      };
    }),
  );

  function answer(name, call, waitMs = 20_000) {
    const prober = () => ({ outside: '/outside', network: 'net', files: [], variables: [] });
    const storeFor = (session) => folderStore(stateDir, session);
    const options = { waitMs, storeFor, prober, context: { workspace: '/project' } };
    return answerHook(clientOf(), programs[name], eventFor('PreToolUse', call), options);
  }
  const statusesOf = async (call) =>
    (await actionsOf(call)).map(({ status, context }) => `${status} ${context.confined}`).sort();

  test('is guarded in Claude Code, with no opinion', async () => {
    const { hookSpecificOutput } = await answer('claude', callOf('Bash', { command: 'make' }));
    expect(hookSpecificOutput.updatedInput.command).toMatch(/exit 77; make$/);
    expect(hookSpecificOutput).not.toHaveProperty('permissionDecision');
  });

  test('reaches Codex untouched, judged as unconfined like the rest of its session', async () => {
    const call = callOf('Bash', { command: 'ls' });
    expect(await answer('codex', call)).toEqual({});
    expect(await answer('codex', callOf('Bash', { command: 'pwd' }, call.session_id))).toEqual({});
    expect(await statusesOf(call)).toEqual(['executing false', 'executing false', 'failed true']);
  });

  test('is denied in Codex if an enforced rule lets it run only when confined', async () => {
    const { hookSpecificOutput } = await answer('codex', callOf('Bash', { command: 'make' }));
    expect(hookSpecificOutput.permissionDecision).toBe('deny');
  });

  test('takes one approval in Codex if an enforced rule asks', async () => {
    const call = callOf('Bash', { command: 'deploy' });
    await answer('codex', call, 0);
    expect(await statusesOf(call)).toEqual(['cancelled true', 'pending false']);
    await ok(reviewer.approve(await pending(call)));
    expect(await answer('codex', retryOf(call))).toEqual({});
  });
});
