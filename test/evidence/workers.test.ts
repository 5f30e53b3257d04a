import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kinds } from '@secondkey/protocol';
import { logOrigin, verifierKey } from '@secondkey/verifier';
import { abridger } from '@secondkey/verifier/evidence';
import { expect, it } from 'vitest';
import { tempDir } from '../../packages/cli/test/cli.ts';
import { deployment, keys, logOf, record, story } from '../../packages/verifier/test/forge.ts';
import { runCli } from '../support/index.ts';

it('a log that is large enough for worker threads verifies, and fails at its first bad entry', async () => {
  const { keys: first, ...steps } = story();
  const filler = Array.from({ length: 4000 }, () => record(kinds.setAside, { claims: { count: 1 } }));
  const { lines, anchors } = logOf([first, ...filler, ...Object.values(steps)]);
  const dir = tempDir();
  mkdirSync(join(dir, 'anchors'));
  writeFileSync(join(dir, 'anchors/000000000004009-a.checkpoint'), anchors[0].note);
  const env = {
    SECONDKEY_ANCHORS: 'anchors',
    SECONDKEY_AUDIT_KEY: verifierKey(logOrigin(deployment), keys.audit.publicKey),
  };
  async function verify(copy, lineEnd) {
    writeFileSync(
      join(dir, 'log.jsonl'),
      copy
        .map(abridger())
        .map((line) => JSON.stringify(line))
        .join(lineEnd),
    );
    return JSON.parse((await runCli(['audit', 'verify', 'log.jsonl', '--json'], env, dir)).stdout);
  }

  expect(await verify(lines, '\r\n')).toMatchObject({
    valid: true,
    entries: 4009,
    actions: 1,
    unanchored: 0,
  });
  const changed = lines.map((line, seq) => ([3000, 3500].includes(seq) ? { ...line, body: '{}' } : line));
  expect((await verify(changed, '\n')).faults[0]).toEqual({
    entry: 3000,
    cause: 'its body is not the one that was signed',
  });
}, 60_000);
