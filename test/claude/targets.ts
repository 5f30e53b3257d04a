import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { actionsOf, bash, gate, reviewer, settingsFor } from './fixture.ts';
import { commands, useTool } from './host.ts';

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
