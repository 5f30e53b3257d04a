import { showHidden } from '@secondkey/protocol';
import type { Evidence, Witnessed } from '@secondkey/verifier';

const uncovered: Record<Evidence['kind'], (asOf: string) => string> = {
  live: (asOf) => `Not covered: whatever was logged after ${asOf}.`,
  export: (asOf) =>
    `Not covered: whatever was logged after ${asOf}. If you asked for this export minutes after that, witnesses were down, or it has been cut or rolled back.`,
  proof: (asOf) =>
    `Not covered: the times in the entries. The witnesses show only that they were logged by ${asOf}.`,
};

/** Who vouches for what. It takes no word from the audit key: the size and the times are those that witnesses signed. */
export function describeWitnessed(witnessed: Witnessed | null | undefined, kind: Evidence['kind']): string[] {
  if (!witnessed) return [];
  const { entries, asOf, by, notBy } = witnessed;
  return [
    `A quorum of witnesses vouches that the first ${entries} entries of this log were the only history that it had seen by ${asOf}, ${ageOf(asOf)}.`,
    ...by.map(({ name, time }) => `  ${name} cosigned at ${time}.`),
    ...notBy.map((name) => `  ${name} did not cosign.`),
    uncovered[kind](asOf),
    'Witnesses see only hashes, so they do not vouch that an entry is true.',
  ].map((line) => showHidden(line));
}

function ageOf(time: string): string {
  const minutes = Math.max(Math.floor((Date.now() - Date.parse(time)) / 60_000), 0);
  if (minutes < 2) return 'just now';
  if (minutes < 120) return `${minutes} minutes ago`;
  return minutes < 2880 ? `${Math.floor(minutes / 60)} hours ago` : `${Math.floor(minutes / 1440)} days ago`;
}
