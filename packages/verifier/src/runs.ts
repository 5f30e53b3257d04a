import { isKind, isRecheck, kinds } from '@secondkey/protocol';
import { type Moment, momentOf } from './moment.ts';
import { type History, inOrder } from './steps.ts';

/** What is kept of an action that was granted, for the checks that compare it with the rest of the log. */
export interface Run {
  tenant: string;
  agent: string;
  /** Undefined once the action is erased. */
  tool: string | undefined;
  /** When its verdict was taken in, and the hash by which that verdict names its tests. */
  judged: Moment;
  testsHash: string;
  /** Whether its verdict has no tests, unless the log turns out to hold some. */
  isUntested: boolean;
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
  const steps = inOrder(history.steps);
  const granted = steps.filter(({ statement }) => statement.claims.grant);
  const judged = steps[1];
  const verdict = judged?.evaluation;
  const [first] = granted;
  if (!first || !verdict || !isKind(verdict, kinds.verdict)) return undefined;
  const { policyVersion, factsHash, testsHash } = verdict.claims;
  const recheck = first.evaluation && isRecheck(first.evaluation) ? first.evaluation.claims : undefined;
  const effective = steps.filter(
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
    marks: steps.findLast(({ statement }) => statement.claims.marks)?.statement.claims.marks,
    tenant: judged.statement.tenant ?? '',
    agent: judged.statement.claims.agent,
    tool: steps.find(({ tool }) => tool)?.tool,
    judged: momentOf(judged.seq, judged.statement),
    testsHash: testsHash ?? verdict.bodyHash,
    // Only a direct verdict is in a first revision. Any other has its tests in an entry of its own.
    isUntested: !testsHash && judged.statement.claims.revision === 1,
    grants: granted.map(({ seq, statement }) => momentOf(seq, statement)),
    tripped: judged.statement.claims.tripped ?? [],
    isCounted:
      steps.some(({ statement }) => statement.claims.status === 'executed') &&
      steps.every(
        ({ evaluation }) =>
          !evaluation ||
          !isRecheck(evaluation) ||
          (evaluation.claims.policyVersion === policyVersion && evaluation.claims.factsHash === factsHash),
      ),
  };
}
