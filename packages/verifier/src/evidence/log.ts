import { ConfigError, type Env } from '@secondkey/config';
import { type Cosigned, Duration } from '@secondkey/protocol';
import {
  checkVouching,
  LogCheck,
  parseNote,
  type Report,
  type Witnessed,
  type WitnessPolicy,
} from '../index.ts';
import type { Batch } from './batch.ts';
import { inspectAll } from './pool.ts';
import { auditKeys, readAnchors, unlessWitnessed } from './trust.ts';

export interface Witnessing {
  policy: WitnessPolicy;
  kind: 'live' | 'export';
  /** Known once the last batch has been read. */
  cosigned: () => Cosigned | undefined;
}

export type CheckedLog = Report & {
  writeOnce: boolean;
  anchorsUnread?: string;
  witnessed?: Witnessed | null;
};

/** Trusts SECONDKEY_AUDIT_KEY, SECONDKEY_ANCHORS and any witnesses, and nothing that the lines say of themselves. */
export async function verifyLog(
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  env: Env,
  until = Infinity,
  onProgress?: (entries: number) => void,
  witnessing?: Witnessing,
): Promise<CheckedLog> {
  const trusted = auditKeys(env);
  const every = Duration.safeParse(env.SECONDKEY_ANCHOR_EVERY || '24h');
  if (!every.success) throw new ConfigError('SECONDKEY_ANCHOR_EVERY: give a duration such as 15m or 24h.');
  // The anchors come first, so that none can be newer than the live log that is read.
  const read = await readAnchors(env).catch(unlessWitnessed(witnessing));
  const { anchors, writeOnce } = 'unread' in read ? { anchors: [], writeOnce: false } : read;
  const inTime = anchors.filter(({ note }) => !(Date.parse(parseNote(note)?.time ?? '') > until));
  const check = new LogCheck(trusted, inTime);
  let entries = 0;
  for await (const findings of inspectAll(batches, trusted[0].deployment)) {
    if (!findings.every((finding) => check.add(finding))) break;
    entries += findings.length;
    onProgress?.(entries);
  }
  const report = { ...check.finish(writeOnce ? Date.now() : null, every.data), writeOnce };
  if (!witnessing || report.faults.some((fault) => 'entry' in fault)) return report;

  const { policy, kind, cosigned } = witnessing;
  const { witnessed, fault } = checkVouching(
    policy,
    { kind, ...check.reached, cosigned: cosigned() },
    Date.now(),
  );
  return {
    ...report,
    ...('unread' in read && { anchorsUnread: read.unread, unanchoredPeriods: [] }),
    ...(fault && { valid: false, faults: [...report.faults, fault] }),
    witnessed,
  };
}
