import { callKey } from '@secondkey/sdk';
import { describe, expect, test } from 'vitest';
import { gateOptions } from '../../packages/sdk/src/claude.ts';
import { ok } from '../support/index.ts';
import { callbacks, eventFor, useTool } from './host.ts';
import { actionsOf, bash, callOf, clientOf, gate, pending, retryOf, reviewer, stateDir } from './fixture.ts';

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

  test('a call that is asked again defers again, or is waited for, and is allowed once', async () => {
    const id = gate.shop.addOrder();
    const call = callOf('Refund', { command: id });
    const decide = async (settings) => {
      const options = gateOptions(clientOf(), {}, { stateDir, waitMs: 60_000, ...settings });
      return (await callbacks(options)(eventFor('PreToolUse', call))).hookSpecificOutput.permissionDecision;
    };
    const approve = async (paid) => {
      const action = await pending(call);
      gate.shop.addOrder({ id, paid });
      await ok(reviewer.approve(action));
    };
    expect(await decide({ pause: ['Refund'] })).toBe('defer');
    await approve(1);
    expect(await decide({ pause: ['Refund'] })).toBe('defer');
    await approve(2);
    expect((await Promise.all([decide({}), approve(2)]))[0]).toBe('allow');
    expect((await actionsOf(call)).map(({ status }) => status)).toEqual([
      'executing',
      'superseded',
      'superseded',
    ]);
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
