import type { Tls } from '@secondkey/policy-file';
import { Agent } from 'undici';

/** Gives the pool for a client certificate, so that no request uses a connection that another's has opened. */
export function connections(options: Agent.Options): (tls?: Tls) => Agent {
  const pools = new Map<string, Agent>();
  return (tls) => {
    const key = JSON.stringify(tls ?? null);
    const pool = pools.get(key) ?? new Agent({ ...options, connect: tls });
    pools.set(key, pool);
    return pool;
  };
}
