// What becomes of a call that policy no longer takes as it was judged. A claim and a change of policy both end here.
import { fillSeats } from '@secondkey/authority';
import type { Ask, Evaluation } from '@secondkey/protocol';
import { withholding } from '../actions/content.rules.ts';
import { type Revision, revise } from '../actions/revise.rules.ts';
import type { Origin } from '../actions/propose.rules.ts';
import { supersede } from '../actions/succession.rules.ts';
import type { ActionState } from '../core/state.rules.ts';
import type { World } from '../core/world.rules.ts';

/** Why a call may not start. With `asksAgain`, a new review could put that right. */
export interface Objection {
  code: string;
  reason: string;
  asksAgain?: boolean;
  /** What the new review is for. A verdict's reason is that of its first rule, which may be one that was met. */
  cause?: string;
}

export const toolChanged = {
  code: 'tool_changed',
  reason: "the tool's definition is no longer the one that was judged",
};

/** What policy now has against a call, given which of its rules the call's approvals would meet. */
export function objectionOfPolicy(
  { action }: ActionState,
  { verdict, code, reason, toolHash, asks, rules }: Evaluation,
  isMet: (ask: Ask) => boolean,
): Objection | undefined {
  if (verdict === 'block') return { code: code ?? 'policy_rule', reason };
  if (toolHash !== action.toolHash) return { ...toolChanged, cause: toolChanged.reason, asksAgain: true };
  const unmet = verdict === 'ask' ? asks.find((ask) => !isMet(ask)) : undefined;
  if (!unmet) return undefined;
  const cause = rules.find(({ id, verdict }) => id === unmet.rule && verdict === 'ask')?.reason ?? reason;
  return {
    code: 'approvals_insufficient',
    reason: `it now needs approvals that it lacks (${cause})`,
    cause,
    asksAgain: true,
  };
}

const isWithin = (roles: readonly string[], wider: readonly string[] = []) =>
  roles.every((role) => wider.includes(role));

/** Whether any votes that meet what was asked meet this rule too, whoever casts them and however. */
export function followsFrom(asked: readonly Ask[], now: Ask): boolean {
  // A passkey and a chat are terms of the whole action.
  if (now.stepUp && !asked.some(({ stepUp }) => stepUp)) return false;
  if (!now.chat && asked.every(({ chat }) => chat)) return false;
  return asked.some(({ rule, seats, escalate, emergency }) => {
    if (
      escalate &&
      !(isWithin(escalate.to, now.escalate?.to) && escalate.afterMs >= (now.escalate?.afterMs ?? 0))
    )
      return false;
    if (emergency && !(rule === now.rule && isWithin(emergency.roles, now.emergency?.roles))) return false;
    // Each earlier seat is a voter, who is sure to fit only a seat that takes all of its roles.
    const sitters = seats.map((held, index) => ({ id: `${index}`, roles: [`${index}`], held }));
    const fitting = now.seats.map((seat) =>
      sitters.flatMap(({ id, held }) => (isWithin(held, seat) ? id : [])),
    );
    return fillSeats([{ rule, seats: fitting }], sitters).every(({ filledBy }) => filledBy !== null);
  });
}

/** Policy's word on a call, and the claims that put it in the log. */
export interface Grounds {
  evaluation: Evaluation;
  claims: Revision['claims'];
}

/** Ends an action that has had no effect: blocked, or with the same call proposed in its place. Gives the code. */
export function endOn(
  world: World,
  state: ActionState,
  { asksAgain, cause, ...objection }: Objection,
  { evaluation, claims }: Grounds,
  successor: Origin,
): string {
  const { moved } = evaluation;
  const recheck = summarise(evaluation);
  const shown = { recheck, moved, observed: undefined, mode: undefined };
  if (asksAgain) {
    const why = { ...recheck, reason: cause ?? recheck.reason };
    const ending = { action: { ...shown, recheck: why, code: 'asked_again' }, claims } as const;
    supersede(world, state, ending, { moved, seen: moved && state.action.facts, ...successor });
    return 'asked_again';
  }
  revise(world, state, {
    action: { status: 'blocked', ...objection, ...shown, ...withholding(evaluation) },
    claims,
  });
  return objection.code;
}

export function summarise({ verdict, reason, rules, facts, policyVersion, evaluatedAt }: Evaluation) {
  return { verdict, reason, rules, facts, policyVersion, evaluatedAt };
}
