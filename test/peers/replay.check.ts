// What a replay makes of a real host's transcripts, beside what the real hook sent in the same session.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readTranscripts } from '../../packages/cli/src/replay/transcripts.ts';
import { callsOf } from './calls.ts';
import { Desk } from './desk.ts';

test.each([
  ['claude', '.claude/projects'],
  ['codex', '.codex/sessions'],
])("a replay of %s's own transcripts agrees with the gate", async (host, folder) => {
  const desk = new Desk(host);
  await desk.open();
  onTestFinished(() => desk.close());
  await desk.type(desk.lines.install);
  await desk.watch();
  const { shell, read, create, delegate, recall } = callsOf[host](desk.project);
  desk.scripts.LOOK_AROUND = [shell('ls -la')];
  const run = desk.prompt('WORK', [
    read('src/sum.js'),
    shell('cat .env'),
    shell('cat notes/today.txt'),
    create('a.md', 'One'),
    create('b.md', 'Two'),
    shell('cd src'),
    ...delegate('LOOK_AROUND'),
    recall,
  ]);
  await desk.answer('today.txt', 'y');
  await desk.answer('a.md', 'a');
  await desk.answer('read_graph', 'y');
  expect(await run.ended, run.output).toBe(0);

  const actions = await desk.actions();
  const { calls, skipped } = await readTranscripts(join(desk.home, folder), '/none');
  expect(skipped).toEqual([]);
  expect(calls).toMatchObject(
    actions.map(({ tool, args, withheld, context: { runId, workspace, cwd, subagent } }) => ({
      tool,
      session: runId,
      workspace,
      subagent,
      ...(!withheld && { args, cwd }),
    })),
  );
  const count = (test) => actions.filter(test).length;
  expect(
    JSON.parse((await desk.type(`secondkey policy replay ~/${folder} --json`)).output).calls,
  ).toMatchObject({
    total: actions.length,
    asked: count(({ votes }) => votes.length > 0),
    covered: count(({ coveredBy }) => coveredBy),
    blocked: count(({ status }) => status === 'blocked'),
  });
});
