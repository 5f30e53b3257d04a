import { type ServiceContext, watchReviewers } from '@secondkey/runtime';
import { createDirectVerdicts, type JudgeDirectly, type Screen } from './actions/direct-verdicts.ts';
import { type Claims, createClaims, createEvaluate, type Evaluate } from './claims/claims.ts';
import { type Commit, createCommit } from './core/commit.ts';
import { KnownRows } from './core/known-rows.ts';
import { createMetrics, type Metrics } from './core/metrics.ts';
import { Feed } from './events/feed.ts';
import { type Capacity, createCapacity } from './load/capacity.ts';
import { type AgentLimits, createLimits } from './load/limits.ts';
import { createPacing, type Pacing } from './load/pacing.ts';
import { createStats } from './oversight/stats.sql.ts';
import { createReads, type Reads } from './reads.ts';

/** The service's working parts, as its routes and record handlers use them. */
export interface Parts {
  context: ServiceContext;
  commit: Commit;
  reads: Reads;
  known: Pick<KnownRows, 'get' | 'position'>;
  stats: ReturnType<typeof createStats>;
  feed: Feed;
  evaluate: Evaluate;
  claims: Claims;
  judgeDirectly: JudgeDirectly;
  screen: Screen;
  limits: AgentLimits;
  capacity: Capacity;
  pacing: Pacing;
  metrics: Metrics;
  pins: ReturnType<typeof watchReviewers>;
}

export async function createParts(context: ServiceContext): Promise<Parts> {
  const reads = createReads(context.db);
  const feed = new Feed(context, reads, await reads.position());
  const metrics = createMetrics(context, reads);
  const known = new KnownRows();
  const commit = createCommit(context, feed, metrics, known);
  const evaluate = createEvaluate(context);
  const claims = createClaims(commit, evaluate, metrics);
  const capacity = createCapacity(context);
  return {
    context,
    commit,
    reads,
    known,
    stats: createStats(context.db),
    feed,
    evaluate,
    claims,
    ...createDirectVerdicts(context, reads, feed, claims),
    limits: createLimits(context.env),
    capacity,
    pacing: createPacing(capacity.shares.pipeline_bytes, feed),
    metrics,
    pins: watchReviewers(context),
  };
}
