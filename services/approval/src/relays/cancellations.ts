// An MCP client's cancellation is a request of its own, so it can reach another replica than the call that it names.
import { EventEmitter } from 'node:events';
import type { Cancellations } from '@secondkey/mcp-gateway';
import { type Principal, randomHex, sha256 } from '@secondkey/protocol';
import type { Database } from '@secondkey/runtime';
import { LRUCache } from 'lru-cache';

const channel = 'approval_mcp_cancellations';

export function createCancellations(db: Database): (agent: Principal) => Cancellations {
  const watchers = new EventEmitter().setMaxListeners(0);
  /** A cancellation can overtake its call. */
  const early = new LRUCache<string, boolean>({ max: 10_000, ttl: 5000 });
  const replica = randomHex();

  const hear = (key: string, isStop: boolean) => watchers.emit(key, isStop) || early.set(key, isStop);
  db.listen(channel, (payload) => {
    if (!payload) return;
    const [from, key, isStop] = JSON.parse(payload) as [string, string, boolean];
    if (from !== replica) hear(key, isStop);
  });

  return ({ tenant, id }) => {
    const keyOf = (request: string) => sha256(JSON.stringify([tenant, id, request]));
    return {
      async publish(request, isStop) {
        const key = keyOf(request);
        hear(key, isStop);
        await db.query('SELECT pg_notify($1, $2)', [channel, JSON.stringify([replica, key, isStop])]);
      },
      watch(request, listener) {
        const key = keyOf(request);
        const isStop = early.get(key);
        if (isStop !== undefined) listener(isStop);
        watchers.on(key, listener);
        return () => void watchers.off(key, listener);
      },
    };
  };
}
