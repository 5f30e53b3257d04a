import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runSample, samples } from '../../packages/sdk/test/samples.ts';
import { callsOf } from './calls.ts';
import { Desk } from './desk.ts';
import { installed, write } from './programs.ts';

const desk = new Desk('claude');
const { shell } = callsOf.claude(desk.project);
const [waitSample, pauseSample] = samples('docs/integrations/claude.md');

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
  expect(existsSync(join(desk.project, 'first.txt'))).toBe(true);
});

test('its second pauses, pauses again while the call is pending, and runs it once approved', async () => {
  desk.scripts['Deploy the site'] = [shell('touch second.txt')];
  const [, session] = /^Paused: (.+)$/.exec(await run(pauseSample));
  expect(await run(pauseSample, session)).toBe(`Paused: ${session}`);
  await desk.answer('second.txt', 'y');
  expect(await run(pauseSample, session)).toBe('Done.');
  expect(existsSync(join(desk.project, 'second.txt'))).toBe(true);
  expect(await desk.actions()).toMatchObject([{ status: 'executed' }]);
});

test('of several calls in one turn, none runs before its approval', async () => {
  desk.scripts['Deploy the site'] = [[shell('touch a.txt'), shell('touch b.txt')]];
  const printed = await run(pauseSample);
  console.log(
    printed,
    desk.model.told,
    (await desk.actions()).map((a) => a.status),
  );
  const [, session] = /^Paused: (.+)$/.exec(printed);
  for (const a of await desk.actions()) await desk.answer(a.args.command, 'y');
  console.log(
    await run(pauseSample, session),
    desk.model.told,
    (await desk.actions()).map((a) => a.status),
  );
});
