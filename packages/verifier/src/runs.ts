import { isKind, kinds } from '@secondkey/protocol';
import { type History, inOrder } from './authority.ts';
import { type Moment, momentOf } from './moment.ts';

/** What is kept of an action that was granted, for the checks that compare it with the rest of the log. */
export interface Run {
  tenant: string;
  agent: string;
  /** Undefined once the action is erased. */
  tool: string | undefined;
  /** When its verdict was taken in, and the `bodyHash` of that verdict. */
  judged: Moment;
  verdict: string;
  grants: Moment[];
  /** The history rules that tripped at the verdict. */
  tripped: string[];
  /** Whether it surely counted against its limits, from its verdict on, as that verdict says. */
  isCounted: boolean;
  /** Its first grant: how that recheck compares with the verdict, and its history rules that did not trip. */
  claim: { moment: Moment; hasSamePolicy: boolean; hasSameFacts: boolean; passed: string[] };
  /** When it was first known to have taken effect, and the hashes of its marks then, unless those are erased. */
  executed: Moment | undefined;
  markHashes: string[] | undefined;
  /** The approval service's last word on the marks that it left. */
  marks: string[] | undefined;
}

export function runOf(history: History): Run | undefined {
  const revisions = inOrder(history.revisions);
  const granted = revisions.filter(({ statement }) => statement.claims.grant);
  const judged = revisions.find(({ statement }) => statement.claims.revision === 2);
  const verdict = judged?.evaluation;
  const [first] = granted;
  if (!first || !verdict || !isKind(verdict, kinds.verdict)) return undefined;
  const { policyVersion, factsHash } = verdict.claims;
  const recheck =
    first.evaluation && isKind(first.evaluation, kinds.recheck) ? first.evaluation.claims : undefined;
  const effective = revisions.filter(
    ({ statement: { claims } }) => claims.status === 'executed' || claims.receipt?.outcome === 'executed',
  );
  return {
    claim: {
      moment: momentOf(first.seq, first.statement),
      hasSamePolicy: recheck?.policyVersion === policyVersion,
      hasSameFacts: recheck?.factsHash === factsHash,
      passed:
        recheck?.history.flatMap(({ ref }) => (first.statement.claims.tripped?.includes(ref) ? [] : ref)) ??
        [],
    },
    executed: effective[0] && momentOf(effective[0].seq, effective[0].statement),
    markHashes: effective.findLast(({ markHashes }) => markHashes)?.markHashes,
    marks: revisions.findLast(({ statement }) => statement.claims.marks)?.statement.claims.marks,
    tenant: judged.statement.tenant ?? '',
    agent: judged.statement.claims.agent,
    tool: revisions.find(({ tool }) => tool)?.tool,
    judged: momentOf(judged.seq, judged.statement),
    verdict: verdict.bodyHash,
    grants: granted.map(({ seq, statement }) => momentOf(seq, statement)),
    tripped: judged.statement.claims.tripped ?? [],
    isCounted:
      revisions.some(({ statement }) => statement.claims.status === 'executed') &&
      revisions.every(
        ({ evaluation }) =>
          !evaluation ||
          !isKind(evaluation, kinds.recheck) ||
          (evaluation.claims.policyVersion === policyVersion && evaluation.claims.factsHash === factsHash),
      ),
  };
}
