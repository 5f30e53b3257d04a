import { type Env, readConfig } from '@secondkey/config';
import type { Principal } from '@secondkey/protocol';
import { z } from 'zod';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';

const Count = z.coerce.number().int().positive();
const Config = z.object({
  SECONDKEY_AGENT_RATE: Count.default(5000),
  SECONDKEY_AGENT_BURST: Count.default(20_000),
  SECONDKEY_AGENT_PENDING_MAX: Count.default(200_000),
});

/** How many of one agent's refusals on Kafka get a record each. */
const refusalRecords = { perSecond: 0.1, burst: 100 };

/** A token bucket for each key, filled when it is used. Says whether there was a token to take. */
export function tokenBuckets({ perSecond, burst }: { perSecond: number; burst: number }) {
  const buckets = new Map<string, { tokens: number; at: number }>();
  return (key: string, now = performance.now()): boolean => {
    const { tokens, at } = buckets.get(key) ?? { tokens: burst, at: now };
    const held = Math.min(burst, tokens + ((now - at) * perSecond) / 1000);
    buckets.set(key, { tokens: held >= 1 ? held - 1 : held, at: now });
    return held >= 1;
  };
}

/** What one agent may ask of the gate. Rates are counted in this copy's memory, and backlogs in the commit. */
export function createLimits(env: Env) {
  const {
    SECONDKEY_AGENT_RATE: perSecond,
    SECONDKEY_AGENT_BURST: burst,
    SECONDKEY_AGENT_PENDING_MAX: pendingMax,
  } = readConfig(Config, env);
  const takeProposal = tokenBuckets({ perSecond, burst });
  const takeRefusal = tokenBuckets(refusalRecords);
  const advice = 'Propose again later, with the same key.';
  const tooFast = new Refused('rate_limited', `An agent may propose ${perSecond} calls a second. ${advice}`);
  const tooMany = new Refused(
    'too_many_pending',
    `This agent has reached its limit of ${pendingMax} actions that wait for a decision. ${advice}`,
  );

  return {
    /** Counts one proposal. */
    overRate: ({ tenant, id }: Principal) => (takeProposal(accountKey(tenant, id)) ? undefined : tooFast),
    overCap: (backlog: number) => (backlog < pendingMax ? undefined : tooMany),
    mayRecordRefusal: ({ tenant, id }: Principal) => takeRefusal(accountKey(tenant, id)),
  };
}
