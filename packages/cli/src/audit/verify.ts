import { statSync } from 'node:fs';
import {
  type Batch,
  type CheckedLog,
  linesIn,
  readChunks,
  readProof,
  startsProof,
  verifyLog,
  verifyProof,
} from '@secondkey/verifier/evidence';
import { type Cosigned, describeEmergency, describeGap, type Proof, showHidden } from '@secondkey/protocol';
import { type ProofFault, readWitnessPolicy } from '@secondkey/verifier';
import { CliError, exitCodes } from '../errors.ts';
import { Progress } from '../terminal/progress.ts';
import { type Format, print } from '../terminal/text.ts';
import { liveSource, type Source } from './live.ts';
import { tellStory } from './story.ts';
import { describeWitnessed } from './witnesses.ts';

const faultsShownMax = 5;
const unchecked = 'Its cosignatures were not checked. Pass --witnesses FILE to demand them.';

export async function runVerify(
  file: string | undefined,
  options: Format & { until?: string; witnesses?: string },
): Promise<void> {
  const until = options.until === undefined ? Infinity : Date.parse(options.until);
  if (Number.isNaN(until)) throw new CliError('--until: give a time such as 2030-01-31T00:00:00Z.');
  const policy = options.witnesses === undefined ? undefined : readWitnessPolicy(options.witnesses);
  const source =
    file === undefined ? liveSource({ isWitnessed: policy !== undefined }) : await fileSource(file);
  if ('proof' in source) {
    const checked = await verifyProof(source.proof, process.env, policy);
    print(options, checked, (each) => (each.valid ? tellStory(each) : describeFaults(each.faults)));
    if (!checked.valid) process.exitCode = exitCodes.refused;
    else if (!policy && (source.proof as Proof).cosigned) console.error(unchecked);
    return;
  }

  const progress = new Progress('Verifying');
  const onProgress = (entries: number) => progress.update(entries, source.share(entries));
  const kind = file === undefined ? 'live' : 'export';
  const witnessing = policy && ({ policy, kind, cosigned: () => source.cosigned?.() } as const);
  const report = await verifyLog(source.batches, process.env, until, onProgress, witnessing).finally(() =>
    progress.clear(),
  );
  print(options, report, (each) => [...describeReport(each), ...describeWitnessed(each.witnessed, kind)]);
  if (!policy && source.cosigned?.()) console.error(unchecked);
  if (report.valid) return;
  process.exitCode = exitCodes.refused;
  if (
    file !== undefined &&
    report.faults.every((fault) => 'anchor' in fault && fault.cause.endsWith('are there'))
  ) {
    console.error('If this export was made before that anchor, pass --until with the time of the export.');
  }
}

async function fileSource(path: string): Promise<Source<Batch> | { proof: unknown }> {
  let read = 0;
  let cosigned: Cosigned | undefined;
  const rest = readChunks(
    path,
    (bytes) => (read += bytes),
    (found) => (cosigned = found),
  );
  const first = await rest.next();
  async function* chunks() {
    try {
      if (!first.done) yield first.value;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  if (!first.done && startsProof(first.value)) return { proof: await readProof(path, chunks()) };
  const size = path === '-' ? 0 : statSync(path).size;
  return {
    batches: linesIn(chunks()),
    share: () => (size > 0 ? read / size : undefined),
    cosigned: () => cosigned,
  };
}

function placeOf(fault: ProofFault): string {
  if ('entry' in fault) return `Entry ${fault.entry}`;
  if ('anchor' in fault) return `Anchor ${fault.anchor}`;
  return 'witnesses' in fault ? 'Witnesses' : 'The proof';
}

function describeFaults(faults: readonly ProofFault[]): string[] {
  const lines = faults.map((fault) => showHidden(`${placeOf(fault)}: ${fault.cause}.`));
  const mayBeOutage = faults.every((fault) => 'witnesses' in fault && fault.witnesses === 'lacking');
  const unshown = lines.length - faultsShownMax;
  return [
    mayBeOutage ? 'Not witnessed.' : 'Tampered.',
    ...(unshown > 1 ? lines.toSpliced(faultsShownMax - 1, unshown, `… ${unshown} more …`) : lines),
  ];
}

/** The last few of a list, and how many come before them. */
function latest<Item>(
  items: readonly Item[],
  describe: (item: Item) => string,
  count = items.length,
): string[] {
  const lines = items.slice(-faultsShownMax).map((item) => showHidden(describe(item)));
  return count > lines.length ? [...lines, `… and ${count - lines.length} earlier ones: see --json.`] : lines;
}

function describeAnchors({ lastAnchor, unanchored, anchorsUnread, witnessed }: CheckedLog): string {
  if (anchorsUnread) return `The anchors were not checked. ${anchorsUnread}`;
  if (lastAnchor) return `Entries newer than the last anchor (${lastAnchor.time}): ${unanchored}.`;
  return witnessed ? 'There is no anchor.' : 'There is no anchor, so any of it could have been rewritten.';
}

export function describeReport(report: CheckedLog): string[] {
  const { valid, faults, entries, actions, anchors, inFlight, writeOnce } = report;
  // A gap in what the audit service read is one honest cause of a missing step.
  const gaps = latest(report.gaps, (gap) => `Entry ${gap.entry}: ${describeGap(gap.reader, gap)}.`);
  if (!valid) return [...describeFaults(faults), ...gaps];
  return [
    `Valid. Entries: ${entries}. Actions: ${actions}. Anchors: ${anchors}. Every execution had its authority.`,
    describeAnchors(report),
    ...latest(report.weakAnchors, (name) => `Not counted, as its lock is weak or gone: ${name}`),
    ...latest(
      report.unanchoredPeriods,
      ({ from, to, entries: waiting }) =>
        `No anchor ${to ? `from ${from} to ${to}` : `since ${from}`}: ${waiting} entries.`,
    ),
    ...latest(
      report.erased,
      ({ action, by, time }) => `Erased by ${by ?? 'policy'} at ${time}: ${action}`,
      report.erasedCount,
    ),
    ...latest(
      report.twoAdmins,
      ({ time, isOn }) => `Two admins: switched ${isOn ? 'on' : 'off'} at ${time}.`,
    ),
    ...latest(
      report.emergencies,
      (each) =>
        `Emergency approval of ${each.action} by ${each.by} at ${each.at}: ${describeEmergency(each)}.`,
    ),
    ...gaps,
    ...(inFlight > 0
      ? [`Not checked, as steps are still on their way to the log: ${inFlight} actions.`]
      : []),
    ...(writeOnce || report.anchorsUnread ? [] : ['The anchors are in a folder, which is not write-once.']),
  ];
}
