import { callKey } from '@secondkey/sdk';
import { describe, expect, test } from 'vitest';
import { gateOptions } from '../../packages/sdk/src/claude.ts';
import { ok } from '../support/index.ts';
import { callbacks, eventFor, useTool } from './host.ts';
import { actionsOf, bash, clientOf, pending, retryOf, reviewer, stateDir } from './fixture.ts';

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

  test('does not resume a call that was approved without its place', async () => {
    const call = bash('make old');
    const proposal = { tool: 'Bash', args: call.tool_input, context: { runId: call.session_id } };
    await clientOf().propose(proposal, { key: callKey('claude', call.session_id, call.tool_use_id) });
    await ok(reviewer.approve(await pending(call)));
    expect((await useTool(callbacks(pausing()), call)).decision).toBe('deny');
  });

  test.each([
    [{ allowedTools: ['Read', 'Bash(git *)'] }, "'Bash(git *)'"],
    [{ permissionMode: 'bypassPermissions' }, 'permissionMode'],
    [{ settings: 'settings.json' }, 'settings'],
  ])('refuses %j', (options, words) => expect(() => pausing(options)).toThrow(words));
});
