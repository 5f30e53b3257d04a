import { showHidden } from '@secondkey/protocol';
import {
  type AuditKey,
  type Fault,
  inspectLine,
  LogCheck,
  openAnchors,
  parseNote,
  parseVerifierKey,
  type Report,
  type StoredAnchor,
} from '@secondkey/verifier';
import { apiFromEnv } from '../api.ts';
import { CliError, exitCodes } from '../errors.ts';
import { type Format, print } from '../terminal/text.ts';
import { readExport } from './export-file.ts';
import { readLog } from './live.ts';

type Env = NodeJS.Dict<string>;

const anchorsAtOnce = 16;
const faultsShownMax = 5;

export async function runVerify(
  file: string | undefined,
  options: Format & { until?: string },
): Promise<void> {
  const until = options.until === undefined ? Infinity : Date.parse(options.until);
  if (Number.isNaN(until)) throw new CliError('--until: give a time such as 2030-01-31T00:00:00Z.');
  const report = await verifyLog(
    file === undefined ? readLog(apiFromEnv()) : readExport(file),
    process.env,
    until,
  );
  print(options, report, describeReport);
  if (report.valid) return;
  process.exitCode = exitCodes.refused;
  if (
    file !== undefined &&
    report.faults.every((fault) => 'anchor' in fault && fault.cause.endsWith('are there'))
  ) {
    console.error('If this export was made before that anchor, pass --until with the time of the export.');
  }
}

/** Trusts SECONDKEY_AUDIT_KEY and SECONDKEY_ANCHORS, and nothing that the lines say of themselves. */
export async function verifyLog(
  pages: AsyncIterable<unknown[]> | Iterable<unknown[]>,
  env: Env,
  until = Infinity,
) {
  const trusted = auditKeys(env);
  // The anchors come first, so that none can be newer than the live log that is read.
  const { anchors, writeOnce } = await readAnchors(env);
  const inTime = anchors.filter(({ note }) => !(Date.parse(parseNote(note)?.time ?? '') > until));
  const check = new LogCheck(trusted, inTime);
  for await (const lines of pages) {
    if (!lines.every((line) => check.add(inspectLine(line, trusted[0].deployment)))) break;
  }
  return { ...check.finish(writeOnce ? Date.now() : null), writeOnce };
}

function auditKeys({ SECONDKEY_AUDIT_KEY: list = '' }: Env): [AuditKey, ...AuditKey[]] {
  const [first, ...more] = list
    .trim()
    .split(/[\s,]+/)
    .map(parseVerifierKey);
  const others = more.filter((key) => key !== undefined);
  if (first && others.length === more.length) return [first, ...others];
  throw new CliError(
    "Set SECONDKEY_AUDIT_KEY to the log's public key, which looks like secondkey/NAME+ID+KEY.",
  );
}

async function readAnchors(env: Env): Promise<{ anchors: StoredAnchor[]; writeOnce: boolean }> {
  const place = env.SECONDKEY_ANCHORS;
  if (!place) throw new CliError('Set SECONDKEY_ANCHORS to the bucket or folder that holds the anchors.');
  try {
    const store = await openAnchors(place, env);
    const listed = await store.list();
    const anchors: StoredAnchor[] = [];
    while (listed.length > 0)
      anchors.push(...(await Promise.all(listed.splice(0, anchorsAtOnce).map((each) => each.read()))));
    return { anchors, writeOnce: store.writeOnce };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new CliError(`Could not check: cannot read the anchors in ${place} (${message || code}).`);
  }
}

const describeFault = (fault: Fault) =>
  showHidden(`${'entry' in fault ? `Entry ${fault.entry}` : `Anchor ${fault.anchor}`}: ${fault.cause}.`);

export function describeReport(report: Report & { writeOnce: boolean }): string[] {
  const { valid, faults, entries, actions, anchors, lastAnchor, unanchored, inFlight, writeOnce } = report;
  if (!valid) {
    const lines = faults.map(describeFault);
    const unshown = lines.length - faultsShownMax;
    return [
      'Tampered.',
      ...(unshown > 1 ? lines.toSpliced(faultsShownMax - 1, unshown, `… ${unshown} more …`) : lines),
    ];
  }
  return [
    `Valid. Entries: ${entries}. Actions: ${actions}. Anchors: ${anchors}. Every execution had its authority.`,
    lastAnchor
      ? `Entries newer than the last anchor (${lastAnchor.time}): ${unanchored}.`
      : 'There is no anchor, so any of it could have been rewritten.',
    ...report.weakAnchors
      .slice(-faultsShownMax)
      .map((name) => showHidden(`Not counted, as its lock is weak or gone: ${name}`)),
    ...(inFlight > 0
      ? [`Not checked, as steps are still on their way to the log: ${inFlight} actions.`]
      : []),
    ...(writeOnce ? [] : ['The anchors are in a folder, which is not write-once.']),
  ];
}
