import { type ServiceContext, watchReviewers } from '@secondkey/runtime';
import { createDirectVerdicts } from './actions/direct-verdicts.ts';
import { createResultMarks } from './actions/result-marks.ts';
import { claimingAhead } from './claims/ahead.ts';
import { createClaims, createEvaluate } from './claims/claims.ts';
import { createCommit } from './core/commit.ts';
import { KnownRows } from './core/known-rows.ts';
import { createMetrics } from './core/metrics.ts';
import { Feed } from './events/feed.ts';
import { createCapacity } from './load/capacity.ts';
import { createLimits } from './load/limits.ts';
import { createPacing } from './load/pacing.ts';
import { createLastCalls } from './people/last-calls.sql.ts';
import { createReads } from './reads.ts';

/** The service's working parts, as its routes and record handlers use them. */
export type Parts = Awaited<ReturnType<typeof createParts>>;

export async function createParts(context: ServiceContext) {
  const reads = createReads(context.db);
  const feed = new Feed(context, reads, await reads.position());
  const metrics = createMetrics(context, reads);
  const known = new KnownRows();
  const commit = createCommit(context, feed, metrics, known);
  const evaluate = createEvaluate(context);
  const claims = createClaims(commit, evaluate, metrics);
  const { judgeDirectly, screen } = createDirectVerdicts(context, reads, feed);
  const capacity = createCapacity(context);
  return {
    context,
    commit,
    reads,
    known: known as Pick<KnownRows, 'get' | 'position'>,
    feed,
    evaluate,
    claims,
    resultMarks: createResultMarks(context, known, reads.action),
    judgeDirectly: claimingAhead(context, judgeDirectly),
    screen,
    limits: createLimits(context.env),
    capacity,
    pacing: createPacing(capacity.shares.pipeline_bytes, feed),
    metrics,
    lastCalls: createLastCalls(context),
    pins: watchReviewers(context),
  };
}
