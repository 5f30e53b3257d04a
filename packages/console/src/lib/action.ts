import type { Action, Principal } from '@secondkey/protocol';
import { rolesOn } from './protocol.ts';

export const titleOf = ({ summary, tool }: Action) => summary || tool;

/** A rollback or a change of a principal, whose `agent` is the person who asked for it. */
export const isOwnRequest = ({ undoes, tool }: Action) =>
  undoes !== null || tool === 'secondkey.change_principal';

/** Who reads a reviewer's comment, at the start of a sentence. */
export const askerOf = (action: Action) => (isOwnRequest(action) ? action.agent : 'The agent');

export const runHref = (agent: string, runId: string) => `/run?${new URLSearchParams({ agent, runId })}`;

export const needsPasskey = ({ asks }: Action) => asks.some(({ stepUp }) => stepUp);

export const holdsAny = (me: Principal, action: { owner?: string }, wanted: string[]) =>
  rolesOn(action, me).some((role) => wanted.includes(role));

export const isReviewer = (me: Principal, action: Action) =>
  holdsAny(me, action, [...action.asks.flatMap(({ seats }) => seats.flat()), ...action.escalatedTo]);

export const hasVoted = ({ id }: Principal, { votes }: Action) => votes.some(({ by }) => by === id);

/** How many more people must approve. One person can fill a seat in each rule at once. */
export function approvalsMissing({ asks, seats }: Action): number {
  const openIn = (rule: string) => seats.filter((seat) => seat.rule === rule && !seat.filledBy).length;
  return Math.max(0, ...asks.map(({ rule }) => openIn(rule)));
}
