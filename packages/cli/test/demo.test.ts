import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli, tempDir } from './cli.ts';

test('the demo plays every scene and leaves nothing behind', { timeout: 120_000 }, async () => {
  const dir = tempDir();
  const { code, stdout, stderr } = await cli(['demo'], { cwd: dir, env: { TMPDIR: dir } });

  expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: '' });
  expect(stdout.match(/(?<=shop +was called ).*/g)).toEqual([
    '1 time and paid $42.00',
    '1 time and paid $120.00',
    ...Array(4).fill('0 times and paid nothing'),
  ]);
  expect(stdout).toContain('All 8 scenes');
  expect(readdirSync(dir)).toEqual([]);
});
