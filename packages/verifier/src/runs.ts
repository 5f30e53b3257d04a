import { isKind, kinds } from '@secondkey/protocol';
import type { History } from './authority.ts';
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
}

export function runOf({ revisions }: History): Run | undefined {
  const granted = revisions.filter(({ statement }) => statement.claims.grant);
  const judged = revisions.find(({ statement }) => statement.claims.revision === 2);
  const verdict = judged?.evaluation;
  if (granted.length === 0 || !verdict || !isKind(verdict, kinds.verdict)) return undefined;
  const { policyVersion, factsHash } = verdict.claims;
  return {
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
