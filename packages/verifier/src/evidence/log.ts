import { ConfigError, type Env } from '@secondkey/config';
import { Duration } from '@secondkey/protocol';
import { LogCheck, parseNote } from '../index.ts';
import type { Batch } from './batch.ts';
import { inspectAll } from './pool.ts';
import { auditKeys, readAnchors } from './trust.ts';

/** Trusts SECONDKEY_AUDIT_KEY and SECONDKEY_ANCHORS, and nothing that the lines say of themselves. */
export async function verifyLog(
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  env: Env,
  until = Infinity,
  onProgress?: (entries: number) => void,
) {
  const trusted = auditKeys(env);
  const every = Duration.safeParse(env.SECONDKEY_ANCHOR_EVERY || '24h');
  if (!every.success) throw new ConfigError('SECONDKEY_ANCHOR_EVERY: give a duration such as 15m or 24h.');
  // The anchors come first, so that none can be newer than the live log that is read.
  const { anchors, writeOnce } = await readAnchors(env);
  const inTime = anchors.filter(({ note }) => !(Date.parse(parseNote(note)?.time ?? '') > until));
  const check = new LogCheck(trusted, inTime);
  let entries = 0;
  for await (const findings of inspectAll(batches, trusted[0].deployment)) {
    if (!findings.every((finding) => check.add(finding))) break;
    entries += findings.length;
    onProgress?.(entries);
  }
  return { ...check.finish(writeOnce ? Date.now() : null, every.data), writeOnce };
}
