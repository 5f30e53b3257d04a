import { expect, onTestFinished, test } from 'vitest';
import { Project } from './project.ts';

test('git checkout discards work only if its operand is on the disk', async () => {
  const project = new Project({ Makefile: '', 'docs/a.md': '', dangling: '->nowhere' });
  onTestFinished(() => project.remove());
  const outcomes = { main: 'once', 'fix/a': 'once', Makefile: 'ask', docs: 'ask', dangling: 'ask' };
  for (const [name, outcome] of Object.entries(outcomes))
    expect((await project.judge(`git checkout ${name}`)).outcome, name).toBe(outcome);
  expect((await project.judge('cd docs; git checkout a.md')).outcome).toBe('ask');
});
