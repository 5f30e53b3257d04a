import { statSync } from 'node:fs';
import {
  type Batch,
  linesIn,
  readChunks,
  readProof,
  startsProof,
  verifyLog,
  verifyProof,
} from '@secondkey/verifier/evidence';
import { describeEmergency, describeGap, showHidden } from '@secondkey/protocol';
import type { ProofFault, Report } from '@secondkey/verifier';
import { CliError, exitCodes } from '../errors.ts';
import { Progress } from '../terminal/progress.ts';
import { type Format, print } from '../terminal/text.ts';
import { liveSource, type Source } from './live.ts';
import { tellStory } from './story.ts';

const faultsShownMax = 5;

export async function runVerify(
  file: string | undefined,
  options: Format & { until?: string },
): Promise<void> {
  const until = options.until === undefined ? Infinity : Date.parse(options.until);
  if (Number.isNaN(until)) throw new CliError('--until: give a time such as 2030-01-31T00:00:00Z.');
  const source = file === undefined ? liveSource() : await fileSource(file);
  if ('proof' in source) {
    const checked = await verifyProof(source.proof, process.env);
    print(options, checked, (each) => (each.valid ? tellStory(each) : describeFaults(each.faults)));
    if (!checked.valid) process.exitCode = exitCodes.refused;
    return;
  }

  const progress = new Progress('Verifying');
  const onProgress = (entries: number) => progress.update(entries, source.share(entries));
  const report = await verifyLog(source.batches, process.env, until, onProgress).finally(() =>
    progress.clear(),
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

async function fileSource(path: string): Promise<Source<Batch> | { proof: unknown }> {
  let read = 0;
  const rest = readChunks(path, (bytes) => (read += bytes));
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
  return { batches: linesIn(chunks()), share: () => (size > 0 ? read / size : undefined) };
}

function describeFaults(faults: readonly ProofFault[]): string[] {
  const lines = faults.map((fault) => {
    const place =
      'entry' in fault ? `Entry ${fault.entry}` : 'anchor' in fault ? `Anchor ${fault.anchor}` : 'The proof';
    return showHidden(`${place}: ${fault.cause}.`);
  });
  const unshown = lines.length - faultsShownMax;
  return [
    'Tampered.',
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

export function describeReport(report: Report & { writeOnce: boolean }): string[] {
  const { valid, faults, entries, actions, anchors, lastAnchor, unanchored, inFlight, writeOnce } = report;
  // A gap in what the audit service read is one honest cause of a missing step.
  const gaps = latest(report.gaps, (gap) => `Entry ${gap.entry}: ${describeGap(gap.reader, gap)}.`);
  if (!valid) return [...describeFaults(faults), ...gaps];
  return [
    `Valid. Entries: ${entries}. Actions: ${actions}. Anchors: ${anchors}. Every execution had its authority.`,
    lastAnchor
      ? `Entries newer than the last anchor (${lastAnchor.time}): ${unanchored}.`
      : 'There is no anchor, so any of it could have been rewritten.',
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
    ...(writeOnce ? [] : ['The anchors are in a folder, which is not write-once.']),
  ];
}
