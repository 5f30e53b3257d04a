import type { ServiceContext } from '@secondkey/runtime';
import { type AnswerClaim, createClaims, createEvaluate, type Evaluate } from './claims.ts';
import { Feed } from './feed.ts';
import { type AgentLimits, createLimits } from './limits.ts';
import { type Capacity, createCapacity } from './load/capacity.ts';
import { createPacing, type Pacing } from './load/pacing.ts';
import { createMetrics, type Metrics } from './metrics.ts';
import { type Commit, createCommit } from './store/commit.ts';
import { createReads, type Reads } from './store/reads.ts';
import { createStats } from './store/stats.ts';

/** The service's working parts, as its routes and record handlers use them. */
export interface Parts {
  context: ServiceContext;
  commit: Commit;
  reads: Reads;
  stats: ReturnType<typeof createStats>;
  feed: Feed;
  evaluate: Evaluate;
  claim: AnswerClaim;
  limits: AgentLimits;
  capacity: Capacity;
  pacing: Pacing;
  metrics: Metrics;
}

export async function createParts(context: ServiceContext): Promise<Parts> {
  const reads = createReads(context.db);
  const feed = new Feed(context, reads, await reads.position());
  const metrics = createMetrics(context);
  const commit = createCommit(context, feed, metrics);
  const evaluate = createEvaluate(context);
  const capacity = createCapacity(context);
  return {
    context,
    commit,
    reads,
    stats: createStats(context.db),
    feed,
    evaluate,
    claim: createClaims(commit, evaluate, metrics),
    limits: createLimits(context.env),
    capacity,
    pacing: createPacing(capacity.shares.pipeline_bytes, feed),
    metrics,
  };
}
