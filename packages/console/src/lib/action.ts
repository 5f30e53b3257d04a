import type { Action, Principal } from '@secondkey/protocol';

export const titleOf = ({ summary, tool }: Action) => summary || tool;

export const runHref = (agent: string, runId: string) => `/run?${new URLSearchParams({ agent, runId })}`;

export const needsPasskey = ({ asks }: Action) => asks.some(({ stepUp }) => stepUp);

export const isReviewer = ({ roles }: Principal, { asks, escalatedTo }: Action) =>
  [...asks.flatMap(({ seats }) => seats.flat()), ...escalatedTo].some((role) => roles.includes(role));

export const hasVoted = ({ id }: Principal, { votes }: Action) => votes.some(({ by }) => by === id);

/** How many more people must approve. One person can fill a seat in each rule at once. */
export function approvalsMissing({ asks, seats }: Action): number {
  const openIn = (rule: string) => seats.filter((seat) => seat.rule === rule && !seat.filledBy).length;
  return Math.max(0, ...asks.map(({ rule }) => openIn(rule)));
}
