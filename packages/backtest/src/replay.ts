import { isDeepStrictEqual } from 'node:util';
import { ConfigError } from '@secondkey/config';
import { evaluate, FactsUnavailable, type Policy } from '@secondkey/policy-file';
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
  payloadOf,
  type Status,
  type Verdict,
} from '@secondkey/protocol';
import { factsFor } from './facts.ts';
import { Past } from './past.ts';
import type { RecordedPolicies } from './policies.ts';
import { Recorded } from './recorded.ts';
import type { Placed } from './reorder.ts';
import { type Cause, type Example, exampleOf, type Tally } from './report.ts';

/** A revision that takes a verdict or ends an action. */
export interface Step extends Placed {
  id: string;
  now: number;
  status: Status;
  verdict: { body: string | null; tripped: string[] } | null;
}

/** What to do when an action ends. */
type OnEnd = (ending: Status, now: number) => void;

const ran = (ending: Status) => ending === 'executed' || ending === 'failed';
const runsUnreviewed = (verdict: Verdict) => verdict === 'allow' || verdict === 'warn';

/** The first release recorded no time of its own for a verdict. */
const timeOf = ({ evaluatedAt }: Recorded, takenAt: number) =>
  evaluatedAt ? Date.parse(evaluatedAt) : takenAt;

/** Judges recorded calls anew, in the order in which the approval service took them. */
export class Replay {
  readonly #candidate: Policy;
  readonly #policies: RecordedPolicies;
  readonly #tally: Tally;
  readonly #past = new Past();
  readonly #open = new Map<string, OnEnd>();
  /** Edits that nobody would have made, as the candidate shows nobody the call. */
  readonly #unmade = new Set<string>();
  /** When an erased action last touched the history. */
  #erasedAt: number | undefined;

  constructor(candidate: Policy, policies: RecordedPolicies, tally: Tally) {
    this.#candidate = candidate;
    this.#policies = policies;
    this.#tally = tally;
  }

  take(step: Step): void {
    const { id, now, status, verdict } = step;
    const onEnd = verdict ? this.#judge(step, verdict) : this.#open.get(id);
    this.#unmade.delete(id);
    if (isFinal(status)) {
      this.#open.delete(id);
      onEnd?.(status, now);
    } else if (onEnd) {
      this.#open.set(id, onEnd);
    }
  }

  #judge({ id, now }: Step, { body, tripped }: NonNullable<Step['verdict']>): OnEnd | undefined {
    if (body === null) {
      this.#tally.skip('erased');
      this.#erasedAt = now;
      return (_ending, at) => (this.#erasedAt = at);
    }
    const recorded = Recorded.safeParse(dataOf(body)).data;
    if (!recorded)
      throw new ConfigError(`The body of ${id} is not an action. Check the log with \`audit verify\`.`);
    if (recorded.withheld) {
      this.#tally.skip('erased');
      return undefined;
    }
    if (this.#unmade.has(id)) {
      this.#tally.dropEdit(recorded);
      return (ending) => this.#forgoEdit(id, ending);
    }
    const unsettled = this.#evaluate(recorded, now);
    if (typeof unsettled === 'string') {
      this.#tally.skip(unsettled);
      return undefined;
    }

    const admitted = this.#unlessRejected(recorded, unsettled, now);
    const settled = settleHistory(this.#past, admitted.history, now);
    const evaluation = applyHistory(admitted, this.#mend(recorded, admitted, settled.tripped, tripped, now));
    const { marks, repeats, asks } = evaluation;
    const mayRemember = !recorded.edit && !recorded.undoes;
    const isRemembered = mayRemember && this.#past.remembers(asks, now);
    const countEnding = this.#tally.compare(recorded, evaluation, isRemembered);
    const onEnd = this.#playOut(
      recorded,
      evaluation,
      { marks, repeats, shares: settled.shares },
      now,
      isRemembered,
    );
    return (ending, at) => {
      countEnding(ending);
      if (mayRemember && !isRemembered && ran(ending)) this.#past.approve(asks, now);
      onEnd(ending, at);
    };
  }

  #evaluate(recorded: Recorded, now: number): Evaluation | Cause {
    const { tool, policyVersion, edit } = recorded;
    const wanted = this.#candidate.tool(tool)?.facts ?? [];
    const facts = wanted.length
      ? factsFor(wanted, this.#policies.get(policyVersion)?.tool(tool)?.facts, recorded)
      : {};
    const isKnown = typeof facts !== 'string';
    const evaluation = evaluate(
      this.#candidate,
      payloadOf(recorded),
      edit,
      isKnown ? facts : new FactsUnavailable(facts),
      timeOf(recorded, now),
    );
    // A call that is blocked before its facts are read needs none.
    return !isKnown && evaluation.code === 'facts_unavailable' ? facts : evaluation;
  }

  #unlessRejected({ edit, undoes, code }: Recorded, evaluation: Evaluation, now: number): Evaluation {
    const { repeats } = evaluation;
    if (!repeats || edit || undoes) return evaluation;
    const byErased = code === 'recently_rejected' && this.#wasErasedSince(now - repeats.withinMs);
    const isRejected = byErased || rejectionOf(this.#past, evaluation, now);
    return isRejected ? blockAsRejected(evaluation, null) : evaluation;
  }

  /** Where erased calls may have counted, a rule that asks what it asked at the time keeps the answer that it got. */
  #mend(
    recorded: Recorded,
    { history }: Evaluation,
    replayed: string[],
    atTheTime: string[],
    now: number,
  ): string[] {
    const tripped = history.filter(({ ref, test }) => {
      const [trips, didTrip] = [replayed.includes(ref), atTheTime.includes(ref)];
      // Calls that are missing make a sum too small, and a value too new.
      const isInDoubt =
        test.kind === 'over'
          ? didTrip && !trips && this.#wasErasedSince(now - test.windowMs)
          : trips && !didTrip && this.#wasErasedSince(0);
      const policy = isInDoubt && this.#policies.get(recorded.policyVersion);
      if (!policy) return trips;
      const then = evaluate(
        policy,
        payloadOf(recorded),
        recorded.edit,
        recorded.facts,
        timeOf(recorded, now),
      ).history;
      return then.some((rule) => rule.ref === ref && isDeepStrictEqual(rule.test, test)) ? didTrip : trips;
    });
    return tripped.map(({ ref }) => ref);
  }

  #wasErasedSince(time: number): boolean {
    return this.#erasedAt !== undefined && this.#erasedAt > time;
  }

  /** How the call ends under the candidate: as it really did, wherever it takes the same road. */
  #playOut(
    recorded: Recorded,
    evaluation: Evaluation,
    precedent: Precedent,
    now: number,
    isRemembered: boolean,
  ): OnEnd {
    const { id, code } = recorded;
    const from = recorded.coveredBy ? 'allow' : recorded.verdict;
    const to = isRemembered ? 'allow' : evaluation.verdict;
    if (to === 'block' || (to === 'ask' && from === 'block')) {
      if (to === 'ask') this.#tally.assumed.notApproved++;
      this.#past.remember(precedent, 'blocked', now);
      return (ending) => this.#forgoEdit(id, ending);
    }
    if (to === 'ask' || runsUnreviewed(from)) {
      if (to === 'ask' && from !== 'ask') this.#tally.assumed.approved++;
      return (ending, at) => this.#past.remember(precedent, ending, at);
    }
    this.#past.remember(precedent, 'executed', now);
    return this.#runAtOnce(exampleOf(recorded, evaluation), precedent, code === 'recently_rejected');
  }

  /** For a call that was held back, and would now run as soon as it is judged. */
  #runAtOnce(example: Example, precedent: Precedent, isRepeat: boolean): OnEnd {
    this.#tally.assumed.ran++;
    return (ending, now) => {
      if (ran(ending)) this.#tally.assumed.ran--;
      if (ending === 'failed') this.#past.remember(precedent, ending, now);
      if (ending === 'rejected') this.#tally.overrule('rejected', example);
      if (ending === 'superseded') this.#tally.overrule('edited', example);
      if (isRepeat) this.#tally.overrule('repeated', example);
      this.#forgoEdit(example.id, ending);
    };
  }

  #forgoEdit(id: string, ending: Status): void {
    if (ending === 'superseded') this.#unmade.add(editId(id));
  }
}
