import { demandOf, observedVerdict } from '@secondkey/authority';
import {
  Action,
  type Ask,
  dataOf,
  editId,
  hashFacts,
  hashPayload,
  isKind,
  isRecheck,
  type JsonObject,
  kinds,
  Payload,
  payloadOf,
  type Status,
  type StepClaims,
  type Verdict,
} from '@secondkey/protocol';
import type { Inspected } from './inspect.ts';
import { inOrder, type Step as LoggedStep } from './steps.ts';

export type Proven = Inspected & { body: string | null };

/** What one step acted on. The steps of a revision share its entry. */
export type Step = Omit<StepClaims, 'agent' | 'payloadHash' | 'evaluation' | 'assertion' | 'position'> & {
  entry: number;
  time: string;
  /** The policy service's signed verdict or recheck. */
  judged?: {
    isRecheck: boolean;
    verdict: Verdict;
    asks: Ask[];
    policyVersion: string;
    /** The verdict that was not enforced. */
    observed?: Verdict;
  };
};

export interface Chapter {
  id: string;
  tenant: string | null;
  agent: string;
  payloadHash: string;
  status: Status;
  /** Null once the action is erased, or if a rule withheld its content. */
  content:
    | (Pick<Action, 'reason' | 'facts' | 'moved' | 'votes' | 'result'> & {
        payload: Payload;
        /** The second reading of the facts, just before the call. */
        recheckFacts: Action['facts'] | null;
      })
    | null;
  steps: Step[];
}

export interface Story {
  /** What the agent proposed, then each edit. */
  actions: Chapter[];
  /** `text` is null if the proof does not hold it. */
  policies: { version: string; text: string | null }[];
}

// A snapshot from another release may have other fields.
const Snapshot = Payload.extend(
  Action.pick({ reason: true, facts: true, moved: true, votes: true, result: true, withheld: true }).shape,
).extend({ recheck: Action.pick({ facts: true }).nullish() });

/** What entries that have been checked say of an action and its edits. Gives a fault as text. */
export function storyOf(id: string, entries: readonly Proven[]): Story | string {
  const all = entries.flatMap(({ steps = [] }) => steps);
  // The actions on which remembered votes were cast are there for those votes alone.
  const votedOn = all.flatMap(
    ({ statement }) =>
      statement.claims.seal?.voters.flatMap(({ remembered }) => remembered?.action ?? []) ?? [],
  );
  const logged = inOrder(all.filter(({ statement }) => !votedOn.includes(statement.subject)));
  const origin = logged.find(({ statement }) => !statement.claims.supersedes);

  const actions: Chapter[] = [];
  for (let next = origin?.statement.subject; next; ) {
    const subject: string = next;
    const own = logged.filter(({ statement }) => statement.subject === subject);
    const chapter = chapterOf(own, entries.find(({ seq }) => seq === own.at(-1)?.seq)?.body ?? null);
    if (typeof chapter === 'string') return `${chapter} (${subject})`;
    if (chapter.steps[0]?.supersedes !== actions.at(-1)?.id) return `it follows from no edit (${subject})`;
    actions.push(chapter);
    next = chapter.status === 'superseded' ? editId(subject) : undefined;
  }
  const steps = actions.flatMap((action) => action.steps);
  if (steps.length < logged.length || !actions.some((action) => action.id === id))
    return `it is not about ${id} and its edits`;

  const versions = new Set(steps.flatMap(({ judged }) => judged?.policyVersion ?? []));
  const policies = [...versions].map((version) => {
    const body = entries.find(
      ({ statement }) => isKind(statement, kinds.policy) && statement.claims.version === version,
    )?.body;
    return { version, text: (body && kinds.policy.data.safeParse(dataOf(body)).data?.text) ?? null };
  });
  return { actions, policies };
}

function chapterOf(steps: LoggedStep[], body: string | null): Chapter | string {
  const last = steps.at(-1);
  if (!last) return 'an edit is missing';
  const { subject: id, tenant, claims } = last.statement;
  const { agent, payloadHash, status } = claims;
  const chapter = { id, tenant, agent, payloadHash, status, steps: steps.map(stepOf) };
  if (chapter.steps.some(({ erased }) => erased)) return { ...chapter, content: null };
  if (body === null) return 'its body is gone, and no entry erases it';

  const snapshot = Snapshot.safeParse(dataOf(body)).data;
  if (snapshot?.withheld && status === 'blocked') return { ...chapter, content: null };
  if (snapshot?.id !== id || hashPayload(snapshot) !== payloadHash)
    return 'it shows another payload than the one that was judged';
  const { reason, facts, recheck, moved, votes, result } = snapshot;
  const isAsSigned = (among: LoggedStep[], shown: JsonObject | undefined) => {
    const signed = among.flatMap((step) => evaluationIn(step)?.factsHash ?? []);
    return !shown || signed.length === 0 || signed.at(-1) === hashFacts(snapshot, shown);
  };
  const rechecked = steps.filter(({ evaluation }) => evaluation && isRecheck(evaluation));
  if (!isAsSigned(steps.slice(1, 2), facts) || !isAsSigned(rechecked, recheck?.facts))
    return 'it shows other facts than those that policy judged';
  const readings = { facts, recheckFacts: recheck?.facts ?? null, ...(moved && { moved }) };
  return { ...chapter, content: { payload: payloadOf(snapshot), reason, ...readings, votes, result } };
}

const evaluationIn = ({ evaluation }: LoggedStep) =>
  evaluation && (isKind(evaluation, kinds.verdict) || isKind(evaluation, kinds.recheck))
    ? evaluation.claims
    : undefined;

function stepOf(logged: LoggedStep, index: number): Step {
  const { seq, statement } = logged;
  const {
    agent: _agent,
    payloadHash: _hash,
    assertion: _assertion,
    position: _position,
    ...claims
  } = statement.claims;
  const step = { entry: seq, time: statement.time, ...claims };
  const evaluation = evaluationIn(logged);
  if (!evaluation) return step;
  const { verdict, asks } = demandOf(evaluation, claims.tripped);
  const { policyVersion } = evaluation;
  const observed = observedVerdict(evaluation, claims.tripped);
  return {
    ...step,
    judged: { isRecheck: index > 1, verdict, asks, policyVersion, ...(observed && { observed }) },
  };
}
