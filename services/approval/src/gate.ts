import type { ServiceContext } from '@secondkey/runtime';
import { type AnswerClaim, createClaims, createEvaluate, type Evaluate } from './claims.ts';
import { Feed } from './feed.ts';
import { type Commit, createCommit } from './store/commit.ts';
import { createReads, type Reads } from './store/reads.ts';
import { createStats } from './store/stats.ts';

/** The service's working parts, as its routes and record handlers use them. */
export interface Gate {
  context: ServiceContext;
  commit: Commit;
  reads: Reads;
  stats: ReturnType<typeof createStats>;
  feed: Feed;
  evaluate: Evaluate;
  claim: AnswerClaim;
}

export async function createGate(context: ServiceContext): Promise<Gate> {
  const reads = createReads(context.db);
  const feed = new Feed(context, reads, await reads.position());
  const commit = createCommit(context, feed);
  const evaluate = createEvaluate(context);
  return {
    context,
    commit,
    reads,
    stats: createStats(context.db),
    feed,
    evaluate,
    claim: createClaims(commit, evaluate),
  };
}
