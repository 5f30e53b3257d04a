import { backoffMs } from '@secondkey/async';
import { createFetch } from '@secondkey/outbound';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import { type Send, Undelivered } from './channels/channel.ts';
import { channels } from './channels/index.ts';
import type { Route } from './config.ts';
import { createQueue, leaseMs } from './queue.ts';

const takeEveryMs = 250;
const firstRetryMs = 1000;
const retryMsMax = 15 * 60_000;
const routePauseMsMax = 60_000;

/** Works through each route's deliveries apart from every other's. */
export function startCourier(context: ServiceContext, routes: readonly Route[]): void {
  const { log, stopping } = context;
  const queue = createQueue(context);
  const fetch = createFetch(context.env);
  const senderFor = (route: Route) =>
    channels[route.channel].sender(route[route.channel], route.account, fetch);
  const lanes = new Map(routes.map((route) => [route.id, { route, send: senderFor(route) }]));
  const working = new Map<string, Promise<void>>();
  const onFault = faultLogger(log, 'dropped a route, which will be taken up again');

  async function work(route: Route, send: Send, failuresBefore: number): Promise<void> {
    const intervalMs = route.interval ?? channels[route.channel].intervalMs ?? 0;
    let failures = failuresBefore;
    while (!stopping.aborted) {
      const parcel = await queue.next(route);
      if (!parcel) break;
      const result = await send(parcel).catch(Undelivered.from);
      if (result instanceof Undelivered) {
        const { fault, isFinal, retryAfterMs } = result;
        log.warn({ route: route.id, delivery: parcel.id, fault }, 'could not deliver a notice');
        await queue.failed(
          parcel.id,
          fault,
          isFinal ? null : backoffMs(parcel.attempts, firstRetryMs, retryMsMax),
        );
        // The route rests too, so that a backlog does not hammer a channel that is down.
        const restMs = isFinal ? 0 : backoffMs(failures, firstRetryMs, routePauseMsMax);
        return queue.release(route, Math.max(restMs, retryAfterMs, intervalMs), failures + 1);
      }
      failures = 0;
      await queue.sent(parcel.id, result);
      if (intervalMs > 0) return queue.release(route, intervalMs, failures);
    }
    await queue.release(route, 0, failures);
  }

  context.warmUp('register the routes', () => queue.register([...lanes.keys()]));
  context.every('give up overdue notices', 1000, () => queue.sweep());
  context.every('take up routes', takeEveryMs, async () => {
    for (const { id, failures } of await queue.take([...lanes.keys()].filter((key) => !working.has(key)))) {
      const lane = lanes.get(id);
      if (!lane) continue;
      const done = work(lane.route, lane.send, failures).catch(onFault);
      working.set(
        id,
        done.finally(() => working.delete(id)),
      );
    }
  });

  // Not a task of `every`, which ends when shutdown begins: a delivery in progress keeps its lease.
  const renewal = setInterval(() => {
    if (working.size > 0) queue.renew([...working.keys()]).catch(onFault);
  }, leaseMs / 4).unref();
  context.onStop(async () => {
    await Promise.all(working.values());
    clearInterval(renewal);
  });
}
