import { type Action, BlockCode, type ClaimAnswer, Status } from '@secondkey/protocol';
import { readOnScrape, type ServiceContext } from '@secondkey/runtime';
import { Counter, Histogram } from 'prom-client';
import { createReads } from '../reads.ts';
import { Refused } from './refusal.rules.ts';
import type { World } from './world.rules.ts';

const reviewOutcomes = ['approved', 'rejected', 'expired', 'superseded', 'cancelled'];
const blockCodes = [
  ...BlockCode.options,
  'approvals_insufficient',
  'facts_unsettled',
  'tool_changed',
  'agent_disabled',
  'owner_changed',
  'no_longer_covered',
  'over_limit',
];
const limitCodes = ['rate_limited', 'too_many_pending'];

type Stage = Action['timeline'][number];

export type Metrics = ReturnType<typeof createMetrics>;

/** Every label is a word of ours. Each that is listed starts at zero so that its first event shows as an increase. */
export function createMetrics({ metrics, db }: ServiceContext, reads = createReads(db)) {
  const registers = [metrics];

  function counterBy(label: string, values: readonly string[], name: string, help: string) {
    const counter = new Counter({ name, help, labelNames: [label], registers });
    for (const value of values) counter.inc({ [label]: value }, 0);
    return (value: string) => counter.inc({ [label]: value });
  }

  const countStatus = counterBy(
    'status',
    Status.options,
    'secondkey_actions_total',
    'Actions that reached a status',
  );
  const countBlock = counterBy('code', blockCodes, 'secondkey_blocks_total', 'Actions that were blocked');
  const countLimited = counterBy(
    'code',
    limitCodes,
    'secondkey_limited_proposals_total',
    "Proposals that were refused by an agent's limits",
  );
  const secondClaims = new Counter({
    name: 'secondkey_duplicate_claims_total',
    help: 'Claims that were refused because another nonce holds the action',
    registers,
  });
  const verdicts = new Histogram({
    name: 'secondkey_verdict_duration_seconds',
    help: 'From a proposal to its verdict',
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120],
    registers,
  });
  const reviews = new Histogram({
    name: 'secondkey_review_duration_seconds',
    help: 'How long an action waited for people, by how the wait ended',
    labelNames: ['outcome'],
    buckets: [5, 15, 60, 300, 900, 1800, 3600, 4 * 3600, 12 * 3600, 24 * 3600, 72 * 3600],
    registers,
  });
  for (const outcome of reviewOutcomes) reviews.zero({ outcome });
  readOnScrape(metrics, {
    name: 'secondkey_unknown_actions',
    help: 'Actions whose outcome a person has yet to settle',
    read: () => db.query("SELECT count(*) AS value FROM approval.actions WHERE status = 'unknown'"),
  });
  readOnScrape(metrics, {
    name: 'secondkey_overdue_emergencies',
    help: 'Emergency approvals whose review is overdue',
    read: async () => [
      { value: (await reads.emergencies()).filter(({ status }) => status === 'overdue').length },
    ],
  });

  function countReached({ code, verdict }: Action, reached?: Stage, left?: Stage): void {
    if (!reached) return;
    countStatus(reached.status);
    if (reached.status === 'blocked' && code) countBlock(code);
    if (!left) return;
    const seconds = Math.max(0, Date.parse(reached.at) - Date.parse(left.at)) / 1000;
    if (left.status === 'proposed' && verdict) verdicts.observe(seconds);
    if (left.status === 'pending') reviews.observe({ outcome: reached.status }, seconds);
  }

  return {
    /** Takes a world as it was loaded. Call what it gives once that world has been committed. */
    watch(world: World): () => void {
      const counted = new Map(
        world.actions.values().map(({ action }) => [action.id, action.timeline.length]),
      );
      return () => {
        for (const { action } of world.revisions) {
          // One revision can pass through several statuses.
          for (let index = counted.get(action.id) ?? 0; index < action.timeline.length; index++)
            countReached(action, action.timeline[index], action.timeline[index - 1]);
          counted.set(action.id, action.timeline.length);
        }
      };
    },
    proposalAnswered(result: unknown): void {
      if (result instanceof Refused && limitCodes.includes(result.code)) countLimited(result.code);
    },
    claimAnswered(answer: ClaimAnswer): void {
      if (answer.outcome === 'refused' && answer.code === 'already_claimed') secondClaims.inc();
    },
  };
}
