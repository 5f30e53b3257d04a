// Which calls a person has chosen. A call is voted on only if `isChosen` says so.
import type { Action, Principal } from '@secondkey/protocol';
import type { Outlook } from '../../api/queries.ts';
import { hasVoted } from '../../lib/action.ts';
import { movesBetween } from '../../lib/readings.ts';
import { digestOf, whySingly } from './alike.ts';
import type { Row } from './table.ts';

/** A row as things stand now. */
export interface Candidate extends Row {
  isOpen: boolean;
  /** Why a call that is still pending cannot be chosen. */
  hindrance: string | undefined;
  /** Whether the gate has said what changed around it. */
  isChecked: boolean;
}

export interface Choice {
  isOn: boolean;
  /** Digests of the warnings that the row had when it was ticked. */
  despite: string[];
  /** The call's deadline, after which this need not be kept. */
  until: string | null;
}

/** By id. A call has an entry from when it is first seen, so the page ticks it then or never. */
export type Choices = Readonly<Record<string, Choice>>;

function hindranceOf(
  { action, isTooLong, isIntact }: Row,
  me: Principal,
  isWaiting: boolean,
  outlook: Outlook = {},
) {
  if (hasVoted(me, action)) return 'Your vote counted. It waits for somebody else.';
  if (outlook.inVain) return outlook.inVain;
  if (!isWaiting || outlook.isBarred || outlook.notPinned) return 'Somebody else has to approve this';
  if (!isIntact) return 'It does not match its hash';
  const why = whySingly(action) ?? (isTooLong ? 'It is too long for this table' : undefined);
  return why && `${why}. Open it to decide.`;
}

function warningsIn({ fresh, alike = [] }: Outlook, { facts }: Action, warnings: string[]): string[] {
  const moved = fresh ? movesBetween(facts, fresh.facts).map(({ fact }) => fact) : [];
  const isRepeat = warnings.some((warning) => warning.startsWith('Repeat'));
  return [
    ...warnings,
    ...(alike.length > 0 && !isRepeat ? ['Another call acts on the same resource'] : []),
    ...(moved.length > 0 ? [`Changed since it was proposed: ${moved.join(', ')}`] : []),
  ];
}

/** `isWaiting` is whether the call is in this person's Inbox. */
export function candidateOf(row: Row, me: Principal, isWaiting: boolean, outlook?: Outlook): Candidate {
  const isPending = row.action.status === 'pending';
  const hindrance = isPending ? hindranceOf(row, me, isWaiting, outlook) : undefined;
  return {
    ...row,
    warnings: warningsIn(outlook ?? {}, row.action, row.warnings),
    isOpen: isPending && !hindrance,
    hindrance,
    isChecked: outlook !== undefined,
  };
}

export function isChosen(choices: Choices, { action, isOpen, warnings }: Candidate): boolean {
  const choice = choices[action.id];
  return (
    isOpen && choice?.isOn === true && warnings.every((warning) => choice.despite.includes(digestOf(warning)))
  );
}

export const withTick = (choices: Choices, { action, warnings }: Candidate, isOn: boolean): Choices => ({
  ...choices,
  [action.id]: { isOn, despite: isOn ? warnings.map(digestOf) : [], until: action.expiresAt },
});

/**
 * Ticks each ordinary row once it has been seen and checked. A tick that has stopped holding is taken away, so that it
 * cannot come back by itself. Gives `choices` itself if nothing changes.
 */
export function afterLook(choices: Choices, rows: Candidate[], seen: string[]): Choices {
  return rows.reduce((now, row) => {
    const choice = now[row.action.id];
    if (choice) return choice.isOn && !isChosen(now, row) ? withTick(now, row, false) : now;
    const isSeen = row.isChecked && seen.includes(row.action.id);
    return isSeen ? withTick(now, row, row.isOpen && row.warnings.length === 0) : now;
  }, choices);
}

const dayMs = 86_400_000;

/** The day's grace is for a browser whose clock is wrong. */
export const withoutLapsed = (choices: Choices, now: number): Choices =>
  Object.fromEntries(
    Object.entries(choices).filter(([, { until }]) => !until || Date.parse(until) + dayMs > now),
  );
