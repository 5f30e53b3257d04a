import { isDeepStrictEqual } from 'node:util';
import { ConfigError } from '@secondkey/config';
import { evaluate, FactsUnavailable, markingOf, type Policy } from '@secondkey/policy-file';
import {
  applyHistory,
  blockAsRejected,
  type Precedent,
  rejectionOf,
  settleHistory,
} from '@secondkey/authority';
import {
  dataOf,
  editId,
  type Evaluation,
  isFinal,
  limits,
  payloadOf,
  type Status,
  type Verdict,
} from '@secondkey/protocol';
import { factsFor } from './facts.ts';
import { ReplayedMarks } from './marks.ts';
import { Past } from './past.ts';
import type { RecordedPolicies } from './policies.ts';
import { Recorded } from './recorded.ts';
import type { Placed } from './reorder.ts';
import { type Cause, type Example, exampleOf, type Tally } from './report.ts';

/** A step that takes a verdict or ends an action. For a candidate with marks, also one that grants. */
export interface Step extends Placed {
  id: string;
  now: number;
  status: Status;
  /** Whether a person's edit ended it. Asking again supersedes it too, and is nobody's objection. */
  isEdited: boolean;
  verdict: { body: string | null; tripped: string[] } | null;
  /** The body with the result, which marks may read. */
  ending?: string | null;
}

/** What to do when an action ends. */
type OnEnd = (ending: Status, now: number, isEdited: boolean) => void;

type Facts = Parameters<typeof evaluate>[3];

const ran = (ending: Status) => ending === 'executed' || ending === 'failed';
const runsUnreviewed = (verdict: Verdict) => verdict === 'allow' || verdict === 'warn';

function reevaluate(policy: Policy, recorded: Recorded, facts: Facts, takenAt: number) {
  // The first release recorded no time of its own for a verdict.
  const time = recorded.evaluatedAt ? Date.parse(recorded.evaluatedAt) : takenAt;
  return evaluate(policy, payloadOf(recorded), recorded.edit, facts, time);
}

/** Gives the function that judges recorded calls anew, in the order in which the approval service took them. */
export function replayOf(candidate: Policy, policies: RecordedPolicies, tally: Tally): (step: Step) => void {
  const past = new Past();
  const marks = new ReplayedMarks(past, candidate);
  const open = new Map<string, OnEnd>();
  /** Edits that nobody would have made, as the candidate shows nobody the call. */
  const unmade = new Set<string>();
  /** When an erased action last touched the history. */
  let erasedAt = -Infinity;

  function judge({ id, now }: Step, { body, tripped }: NonNullable<Step['verdict']>): OnEnd | undefined {
    if (body === null) {
      tally.skip('erased');
      erasedAt = now;
      return (_ending, at) => (erasedAt = at);
    }
    const recorded = Recorded.safeParse(dataOf(body)).data;
    if (!recorded)
      throw new ConfigError(`The body of ${id} is not an action. Check the log with \`audit verify\`.`);
    if (recorded.withheld) {
      tally.skip('erased');
      return undefined;
    }
    if (unmade.has(id)) {
      tally.dropEdit(recorded);
      return (ending) => forgoEdit(id, ending);
    }
    const unsettled = underCandidate(recorded, now);
    if (typeof unsettled === 'string') {
      tally.skip(unsettled);
      const payload = payloadOf(recorded);
      if (candidate.marks.size > 0) marks.judged(payload, markingOf(candidate, payload), 'as recorded', now);
      return undefined;
    }

    const admitted = unlessRejected(recorded, unsettled, now);
    const settled = settleHistory(past, admitted.history, now);
    const evaluation = applyHistory(admitted, mend(recorded, admitted, settled.tripped, tripped, now));
    const { marks: firstSeen, repeats, asks } = evaluation;
    const mayRemember = !recorded.edit && !recorded.undoes;
    const isRemembered = mayRemember && !recorded.moved && past.remembers(asks, now);
    const countEnding = tally.compare(recorded, evaluation, isRemembered);
    const precedent = { firstSeen, repeats, shares: settled.shares };
    const onEnd = playOut(recorded, evaluation, precedent, now, isRemembered);
    return (ending, at, isEdited) => {
      countEnding(ending, isEdited);
      if (mayRemember && !isRemembered && ran(ending)) past.approve(asks, now);
      onEnd(ending, at, isEdited);
    };
  }

  function underCandidate(recorded: Recorded, now: number): Evaluation | Cause {
    const { tool, policyVersion } = recorded;
    const wanted = candidate.tool(tool)?.facts ?? [];
    const facts = wanted.length
      ? factsFor(wanted, policies.get(policyVersion)?.tool(tool)?.facts, recorded)
      : {};
    const isKnown = typeof facts !== 'string';
    const evaluation = reevaluate(candidate, recorded, isKnown ? facts : new FactsUnavailable(facts), now);
    // A call that is blocked before its facts are read needs none.
    return !isKnown && (evaluation.code ?? evaluation.observed?.code) === 'facts_unavailable'
      ? facts
      : evaluation;
  }

  function unlessRejected({ edit, undoes, code }: Recorded, evaluation: Evaluation, now: number): Evaluation {
    const { repeats } = evaluation;
    if (!repeats || edit || undoes) return evaluation;
    const byErased = code === 'recently_rejected' && erasedAt > now - repeats.withinMs;
    const isRejected = byErased || rejectionOf(past, evaluation, now);
    return isRejected ? blockAsRejected(evaluation, null) : evaluation;
  }

  /** Where erased calls may have counted, a rule that asks what it asked at the time keeps the answer that it got. */
  function mend(
    recorded: Recorded,
    { history }: Evaluation,
    replayed: string[],
    atTheTime: string[],
    now: number,
  ): string[] {
    const tripped = history.filter(({ ref, test }) => {
      const [trips, didTrip] = [replayed.includes(ref), atTheTime.includes(ref)];
      // Calls that are missing make a sum too small and a value too new, and take their marks with them.
      const isInDoubt =
        test.kind === 'over'
          ? didTrip && !trips && erasedAt > now - test.windowMs
          : test.kind === 'marks'
            ? trips !== didTrip && erasedAt > now - limits.marksKeptMs
            : trips && !didTrip && erasedAt > 0;
      const policy = isInDoubt && policies.get(recorded.policyVersion);
      if (!policy) return trips;
      const then = reevaluate(policy, recorded, recorded.facts, now).history;
      return then.some((rule) => rule.ref === ref && isDeepStrictEqual(rule.test, test)) ? didTrip : trips;
    });
    return tripped.map(({ ref }) => ref);
  }

  /** How the call ends under the candidate: as it really did, wherever it takes the same road. */
  function playOut(
    recorded: Recorded,
    evaluation: Evaluation,
    precedent: Precedent,
    now: number,
    isRemembered: boolean,
  ): OnEnd {
    const { id, code } = recorded;
    const from = recorded.coveredBy ? 'allow' : recorded.verdict;
    const to = isRemembered ? 'allow' : evaluation.verdict;
    const mark = (runs: Parameters<typeof marks.judged>[2]) =>
      marks.judged(payloadOf(recorded), evaluation.marking, runs, now);
    if (to === 'block' || (to === 'ask' && from === 'block')) {
      if (to === 'ask') tally.assumed.notApproved++;
      mark('never');
      past.remember(precedent, 'blocked', now);
      return (ending) => forgoEdit(id, ending);
    }
    if (to === 'ask' || runsUnreviewed(from)) {
      if (to === 'ask' && from !== 'ask') tally.assumed.approved++;
      mark('as recorded');
      return (ending, at) => past.remember(precedent, ending, at);
    }
    mark('at once');
    past.remember(precedent, 'executed', now);
    return runAtOnce(exampleOf(recorded, evaluation), precedent, code === 'recently_rejected');
  }

  /** For a call that was held back, and would now run as soon as it is judged. */
  function runAtOnce(example: Example, precedent: Precedent, isRepeat: boolean): OnEnd {
    tally.assumed.ran++;
    return (ending, now, isEdited) => {
      if (ran(ending)) tally.assumed.ran--;
      if (ending === 'failed') past.remember(precedent, ending, now);
      if (ending === 'rejected') tally.overrule('rejected', example);
      if (isEdited) tally.overrule('edited', example);
      if (isRepeat) tally.overrule('repeated', example);
      forgoEdit(example.id, ending);
    };
  }

  function forgoEdit(id: string, ending: Status): void {
    if (ending === 'superseded') unmade.add(editId(id));
  }

  return (step) => {
    const { id, now, status, verdict } = step;
    const onEnd = verdict ? judge(step, verdict) : open.get(id);
    unmade.delete(id);
    marks.revised(id, status, step.ending, now);
    if (isFinal(status)) {
      open.delete(id);
      onEnd?.(status, now, step.isEdited);
    } else if (onEnd) {
      open.set(id, onEnd);
    }
  };
}
