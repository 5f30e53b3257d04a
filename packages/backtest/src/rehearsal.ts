import { applyHistory, confirmMarks, leaveMarks, renewMarks, settleHistory } from '@secondkey/authority';
import type { Ask, Evaluation, Payload } from '@secondkey/protocol';
import { Past } from './past.ts';

/** Plays out calls that no gate has seen, with reviewers who approve at once and remember wherever they can. */
export class Rehearsal {
  readonly #past = new Past();

  /**
   * Takes the calls in the order of their times. Gives the evaluation with the rules about history that tripped and
   * only the offers of what is not yet remembered, and the asks that no remembered approval covered.
   */
  take(payload: Payload, unsettled: Evaluation, now: number): { evaluation: Evaluation; unmet: Ask[] } {
    const past = this.#past;
    const { tripped, shares } = settleHistory(past, unsettled.history, now);
    const evaluation = applyHistory(unsettled, tripped);
    const { verdict, asks, marks: firstSeen, repeats, marking } = evaluation;
    const unmet = past.unmet(asks, now);
    const rememberable = evaluation.rememberable?.filter(({ key }) => !past.isRemembered(key, now));
    if (!past.remembers(asks, now)) past.approve(asks, now);
    if (marking) renewMarks(past, marking.scope, now);
    if (marking && verdict !== 'block') {
      // No result is known, so the marks that read one stay in doubt.
      leaveMarks(past, marking, payload, now);
      confirmMarks(past, marking, payload.id, now);
    }
    past.remember({ firstSeen, repeats, shares }, verdict === 'block' ? 'blocked' : 'executed', now);
    return { evaluation: { ...evaluation, rememberable }, unmet };
  }
}
