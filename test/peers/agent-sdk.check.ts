import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runSample, samples } from '../../packages/sdk/test/samples.ts';
import { callsOf } from './calls.ts';
import { Desk } from './desk.ts';
import { installed, write } from './programs.ts';

const desk = new Desk('claude');
const { shell } = callsOf.claude(desk.project);
const has = (file) => existsSync(join(desk.project, file));
const [waitSample, pauseSample] = samples('docs/integrations/coding-agents.md');

beforeAll(async () => {
  await desk.open();
  await desk.type(desk.lines.install);
  // The options alone are to bring the hooks.
  write(join(desk.home, '.claude/settings.json'), {});
  await desk.watch();
});
afterAll(() => desk.close());

async function run(sample, session?) {
  const code = sample
    .replace(
      /import \{ query \}.*/,
      `const { query } = await import(String('${installed('@anthropic-ai/claude-agent-sdk/sdk.mjs')}')); process.chdir('${desk.project}');`,
    )
    .replace('process.argv[2]', JSON.stringify(session));
  return (await runSample(code, { ...desk.env, ...desk.saved('claude.env') })).trim();
}

test("the page's first sample waits for an approval", async () => {
  desk.scripts['Deploy the site'] = [shell('touch first.txt')];
  const printed = run(waitSample);
  await desk.answer('first.txt', 'y');
  expect(await printed).toBe('Done.');
  expect(has('first.txt')).toBe(true);
});

test('its second pauses, pauses again while the call is pending, and runs it once approved', async () => {
  desk.scripts['Deploy the site'] = [shell('touch second.txt')];
  const [, session] = /^Paused: (.+)$/.exec(await run(pauseSample));
  expect(await run(pauseSample, session)).toBe(`Paused: ${session}`);
  await desk.answer('second.txt', 'y');
  expect(await run(pauseSample, session)).toBe('Done.');
  expect(has('second.txt')).toBe(true);
  expect(await desk.actions()).toMatchObject([{ status: 'executed' }]);
});

test('of several calls in one turn, one is resumed, and the model is told to make the other again', async () => {
  const calls = [shell('touch a.txt'), shell('touch b.txt')];
  desk.scripts['Deploy the site'] = [
    calls,
    (told) => (told.join().includes('Make it again') ? calls[Number(has('a.txt'))] : []),
  ];
  const [, session] = /^Paused: (.+)$/.exec(await run(pauseSample));
  expect(['a.txt', 'b.txt'].filter(has)).toEqual([]);
  for (const _ of calls) await desk.answer('touch', 'y');
  expect(await run(pauseSample, session)).toBe('Done.');
  expect(await desk.actions()).toMatchObject([{ status: 'executed' }, { status: 'executed' }]);
});
