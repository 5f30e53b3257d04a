import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { actionsOf, bash, gate, pending, reviewer, settingsFor } from './fixture.ts';
import { commands, eventFor, useTool } from './host.ts';

test('a remembered read of one cluster covers no other, and no change', async () => {
  const kubeconfig = join(gate.dir, 'kubeconfig');
  const settings = await settingsFor({ wait: 0 });
  const [hook] = settings.hooks.PreToolUse[0].hooks;
  hook.command = `export KUBECONFIG='${kubeconfig}'; ${hook.command}`;
  async function actionOn(context, command) {
    writeFileSync(kubeconfig, `current-context: ${context}\n`);
    const call = bash(command);
    await useTool(commands(settings), call);
    return (await actionsOf(call))[0];
  }

  const first = await actionOn('dev', 'kubectl get pods');
  expect(first.analysis.parts).toMatchObject([{ remote: 'reads', target: 'dev' }]);
  await reviewer.post(first, 'votes', {
    decision: 'approve',
    payloadHash: first.payloadHash,
    remember: true,
  });
  const later = [
    await actionOn('dev', 'kubectl get pods -A'),
    await actionOn('prod', 'kubectl get pods'),
    await actionOn('dev', 'kubectl delete pods -A'),
  ];
  expect(later.map(({ status }) => status === 'pending')).toEqual([false, true, true]);
});

test.each([
  [
    'the cluster',
    'kubectl delete pods -A',
    (dir) => writeFileSync(join(dir, 'kube'), 'current-context: prod\n'),
  ],
  ['a secret', 'grep -r KEY src && make check', (dir) => writeFileSync(join(dir, 'src/.env'), 'KEY=1')],
  ['a link', 'cat src/a.txt && make check', (dir) => symlinkSync(join(dir, 'kube'), join(dir, 'src/a.txt'))],
  [
    'nothing that it reaches',
    'grep -r KEY src && make all',
    (dir) => writeFileSync(join(dir, 'src/b.txt'), ''),
  ],
])(
  'an approval is for what the reviewer saw, when %s changes during the wait',
  async (what, command, change) => {
    const dir = join(gate.dir, what);
    mkdirSync(join(dir, 'src'), { recursive: true });
    writeFileSync(join(dir, 'kube'), 'current-context: dev\n');
    const settings = await settingsFor({ wait: 30 });
    const [hook] = settings.hooks.PreToolUse[0].hooks;
    hook.command = `export KUBECONFIG='${dir}/kube'; ${hook.command}`;
    const call = { ...bash(command), cwd: dir };

    const answer = commands(settings)(eventFor('PreToolUse', call));
    const action = await pending(call);
    change(dir);
    await reviewer.post(action, 'votes', { decision: 'approve', payloadHash: action.payloadHash });

    const { permissionDecision } = (await answer).hookSpecificOutput;
    const [{ status }] = await actionsOf(call);
    expect([permissionDecision, status]).toEqual(
      what.startsWith('nothing') ? ['allow', 'executing'] : ['deny', 'failed'],
    );
  },
);
