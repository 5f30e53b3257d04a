import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { runCli } from '../support/index.ts';
import { installed } from './programs.ts';

const file = installed('@octokit/openapi/generated/api.github.com.json');

test("in parts, nearly all of GitHub's operations become tools that pass policy check", async () => {
  const dir = mkdtempSync(join(tmpdir(), 'secondkey-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const ids = Object.values(JSON.parse(readFileSync(file, 'utf8')).paths).flatMap((item) =>
    Object.values(item).flatMap(({ operationId }) => operationId ?? []),
  );
  const tools = new Set();
  const areas = [...new Set(ids.map((id) => id.split('/')[0]))];
  while (areas.length > 0) {
    const only = areas.splice(0, 8).flatMap((area) => ['--only', `${area}/*`]);
    const { stdout } = await runCli(['openapi', 'import', file, ...only], {}, dir);
    writeFileSync(join(dir, 'part.yaml'), stdout);
    expect((await runCli(['policy', 'check', 'part.yaml'], {}, dir)).stdout).toBe(
      'part.yaml: 0 errors, 0 warnings\n',
    );
    for (const name of Object.keys(parse(stdout).tools)) tools.add(name);
  }
  console.log(`${tools.size} of ${ids.length} operations`);
  expect(tools.size / ids.length).toBeGreaterThanOrEqual(0.95);
});
