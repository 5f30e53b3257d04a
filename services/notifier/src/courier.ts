import { backoffMs } from '@secondkey/async';
import { createFetch, type Fetch } from '@secondkey/outbound';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import { type Send, Undelivered } from './channels/channel.ts';
import { emailSender } from './channels/email.ts';
import { knockSender } from './channels/knock.ts';
import { slackSender } from './channels/slack.ts';
import { webhookSender } from './channels/webhook.ts';
import type { Route } from './config.ts';
import { createQueue, leaseMs } from './queue.ts';

const takeEveryMs = 250;
const firstRetryMs = 1000;
const retryMsMax = 15 * 60_000;
const routePauseMsMax = 60_000;
/** Slack allows an app about one message a second in each channel. */
const slackIntervalMs = 1000;

function senderFor(route: Route, fetch: Fetch): Send {
  switch (route.channel) {
    case 'slack':
      return slackSender(route.account, route.to, fetch);
    case 'email':
      return emailSender(route.account, route.to);
    case 'webhook':
      return webhookSender(route.to, fetch);
    case 'knock':
      return knockSender(route.account, route.to, fetch);
  }
}

/** Works through each route's deliveries apart from every other's. */
export function startCourier(context: ServiceContext, routes: readonly Route[]): void {
  const { log, stopping } = context;
  const queue = createQueue(context);
  const fetch = createFetch(context.env);
  const lanes = new Map(routes.map((route) => [route.id, { route, send: senderFor(route, fetch) }]));
  const working = new Map<string, Promise<void>>();
  const onFault = faultLogger(log, 'dropped a route, which will be taken up again');

  async function work(route: Route, send: Send, failuresBefore: number): Promise<void> {
    const intervalMs = route.interval ?? (route.channel === 'slack' ? slackIntervalMs : 0);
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
