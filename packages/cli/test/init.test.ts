import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { cli, paste, printedCommands, readEnv, start, tempDir } from './cli.ts';

test('the steps that init prints lead to an approved call', { timeout: 120_000 }, async () => {
  const parent = tempDir();
  const cwd = join(parent, "the shop's gate");
  const { stdout } = await cli(['init', "the shop's gate"], { cwd: parent });
  const [cd, dev, addAgent, addReviewer, propose, approve] = printedCommands(stdout);
  const step = async (line) => (await paste(`${cd} && ${line}`, { cwd: parent })).stdout;

  expect(dev).toMatch(/ dev$/);
  await copyEmptyPglite(join(cwd, '.secondkey/dev/database/pgdata'));
  const gate = await start(['dev', '--port', '0'], { cwd });
  expect(gate.output.stdout).toMatch(/Policy +secondkey\.yaml/);
  expect(await step(printedCommands(gate.output.stdout)[0])).toBe('No actions.\n');

  const [agentToken] = /sk2_\S+/.exec(await step(addAgent));
  const [reviewerToken] = /sk2_\S+/.exec(await step(addReviewer));
  const proposed = await step(propose.replace('AGENT_TOKEN', agentToken));
  expect(proposed).toMatch(/^Status +pending$/m);
  const [id] = /act_\w+/.exec(proposed);
  expect(await step(approve.replace('ACTION_ID', id).replace('REVIEWER_TOKEN', reviewerToken))).toMatch(
    /^Status +approved$/m,
  );
  expect((await gate.stop()).code).toBe(0);
});

test('init keeps secrets private and never overwrites', async () => {
  const cwd = tempDir();
  const files = [
    'secondkey.yaml',
    '.secondkey/env',
    '.secondkey/keys/audit.key',
    '.secondkey/keys/trusted.json',
  ].map((name) => join(cwd, name));
  await cli(['init'], { cwd });
  expect([files[1], files[2]].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  expect(readEnv(files[1]).SECONDKEY_POLICY).toBe(files[0]);

  for (const file of files) appendFileSync(file, '\n\n');
  const read = () => files.map((file) => readFileSync(file, 'utf8'));
  const before = read();
  expect((await cli(['init'], { cwd })).code).toBe(0);
  expect(read()).toEqual(before);

  rmSync(join(cwd, '.secondkey/keys'), { recursive: true });
  expect(await cli(['init'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('would not match'),
  });
});
