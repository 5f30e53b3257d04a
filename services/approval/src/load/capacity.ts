import { readConfig } from '@secondkey/config';
import { counterIn, faultLogger, Problem, readOnScrape, type ServiceContext } from '@secondkey/runtime';
import { z } from 'zod';
import { type Holder, Shares } from './shares.ts';

export const KiB = 1024;
export const MiB = 1024 * KiB;

// With less, a call of the largest size could wait behind one other for ever.
const Config = z.object({ SECONDKEY_PIPELINE_MIB: z.coerce.number().int().min(4).default(4) });

/** The limits past which a request is refused, and what there is then too much of. */
const excesses = {
  requests: 'open requests',
  queued_bytes: 'bodies that wait to be read',
  http_bytes: 'bodies and answers in flight',
  mcp_bytes: 'MCP messages in flight',
  streams: 'event streams',
};
export type Limit = keyof typeof excesses;

export type Capacity = ReturnType<typeof createCapacity>;

/** All that callers can use up in one copy of the service. One principal gets at most three eighths of each. */
export function createCapacity({ env, log, metrics }: ServiceContext) {
  const shares = {
    requests: new Shares(32_000),
    queued_bytes: new Shares(64 * MiB),
    http_bytes: new Shares(32 * MiB),
    // Apart from the API's, since a message keeps its share while it calls the API.
    mcp_bytes: new Shares(32 * MiB),
    streams: new Shares(2000),
    stream_bytes: new Shares(32 * MiB),
    pipeline_bytes: new Shares(readConfig(Config, env).SECONDKEY_PIPELINE_MIB * MiB),
    deferred_page_bytes: new Shares(32 * MiB),
  };
  const labelNames = ['limit'];
  readOnScrape(metrics, {
    name: 'secondkey_capacity_used_ratio',
    help: 'How much of a limit callers hold',
    labelNames,
    read: () => Object.entries(shares).map(([limit, { usage }]) => ({ labels: { limit }, value: usage })),
  });
  const refusals = counterIn(metrics, {
    name: 'secondkey_capacity_refusals_total',
    help: 'Requests that were refused because their caller had used its share',
    labelNames,
  });
  for (const limit of Object.keys(excesses)) refusals.inc({ limit }, 0);
  const onRefusal = faultLogger(log, 'refused a caller that has used its share');

  return {
    shares,
    /** Counts a refusal, and gives its answer. */
    refuse(this: void, { tenant, id }: Holder, limit: Limit): Problem {
      refusals.inc({ limit });
      onRefusal(new Error(`${tenant}/${id}: ${limit}`));
      const detail = `You have used your share of ${excesses[limit]}. Nothing was done. Send this again later.`;
      return new Problem(429, 'rate_limited', detail, 1);
    },
  };
}
