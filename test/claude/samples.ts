import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runSample, samples } from '../../packages/sdk/test/samples.ts';
import { ok, unique, until } from '../support/index.ts';
import { eventFor, shell } from './host.ts';
import { bash, envOf, gate, hosts, reviewer, root, settingsFor } from './fixture.ts';

const [waitSample, pauseSample] = samples('docs/integrations/coding-agents.md');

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
      '@secondkey/hosts': join(root, 'packages/hosts/src/index.ts'),
      '@secondkey/outbound/retry-after': join(root, 'packages/outbound/src/retry-after.ts'),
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
