import { openRoles, reviewerRoles } from '@secondkey/authority';
import { type Action, sha256, type Status } from '@secondkey/protocol';
import type { Config, Event, Route } from '../config.ts';
import { type Notice, noticeOf } from './notice.ts';

/** One notice on its way to one route. */
export interface Delivery {
  /** The same whenever the same thing is planned, which makes a second planning a repeat. */
  id: string;
  route: string;
  channel: Route['channel'];
  subject: string;
  /** It is withdrawn once its action has another status. Null for what stays true. */
  whileStatus: Status | null;
  dueAt: number;
  giveUpAt: number;
  notice: Notice;
  /** What Approve and Reject would vote on, where every rule lets people vote from chat. */
  payloadHash?: string;
}

export const deliveryId = (...parts: (string | number)[]) => `msg_${sha256(parts.join(' ')).slice(0, 32)}`;

export const hasBeen = ({ timeline }: Action, status: Status) =>
  timeline.some((step) => step.status === status);

const concerns = (route: Route, roles: readonly string[]) =>
  route.roles?.some((role) => roles.includes(role)) ?? true;

/** Everything that this revision calls for. Each revision is whole, so one that was missed changes nothing. */
export function plan(action: Action, config: Config, origin: string, now: number): Delivery[] {
  const { id, status, asks, expiresAt, payloadHash } = action;
  const isPending = status === 'pending';
  const deadline = isPending && expiresAt ? Date.parse(expiresAt) : Infinity;
  // A notifier that is new to a deployment reads its whole history.
  if (isPending ? deadline <= now : Date.parse(action.updatedAt) + config.giveUpAfter <= now) return [];

  const remindAt = deadline - config.remindBefore;
  const isTimeToRemind = remindAt > Math.max(now, Date.parse(action.createdAt));
  const mayVote = isPending && asks.length > 0 && asks.every(({ chat }) => chat);

  return config.routes
    .filter((route) => route.tenant === action.tenant)
    .flatMap((route) =>
      (isPending ? requests(action, route) : outcomes(action, route))
        .filter((event) => route.events.includes(event) && (event !== 'reminder' || isTimeToRemind))
        .map((event) => {
          const dueAt = event === 'reminder' ? remindAt : now;
          return {
            id: deliveryId(id, route.id, event, ...(event === 'escalated' ? escalatedAt(route, action) : [])),
            route: route.id,
            channel: route.channel,
            subject: id,
            whileStatus: status,
            dueAt,
            giveUpAt: Math.min(dueAt + config.giveUpAfter, deadline),
            notice: noticeOf(event, action, origin),
            ...(mayVote && { payloadHash }),
          };
        }),
    );
}

const escalatedAt = (route: Route, { escalatedTo }: Action) =>
  escalatedTo.filter((role) => concerns(route, [role])).toSorted();

function requests(action: Action, route: Route): Event[] {
  const { asks, votes, escalatedTo } = action;
  const isEscalated = escalatedAt(route, action).length > 0;
  const firstAsked = reviewerRoles(asks).filter((role) => !escalatedTo.includes(role));
  const approvers = votes.filter(({ decision }) => decision === 'approve').map((v) => ({ ...v, id: v.by }));

  const events: Event[] = [];
  // A route that takes only `asked` still hears of what has been escalated to its roles.
  if (concerns(route, firstAsked) || (isEscalated && !route.events.includes('escalated')))
    events.push('asked');
  if (isEscalated) events.push('escalated');
  if (concerns(route, [...openRoles(asks, approvers), ...escalatedTo])) events.push('reminder');
  return events;
}

/** People hear how a review ended. A platform hears of every action, as it may have paused on any. */
function outcomes(action: Action, route: Route): Event[] {
  const isWebhook = route.channel === 'webhook';
  const wasReviewed = hasBeen(action, 'pending');
  if (!concerns(route, [...reviewerRoles(action.asks), ...action.escalatedTo])) return [];
  if (action.status === 'unknown') return isWebhook ? ['unknown'] : [];
  if (action.final) return isWebhook || wasReviewed ? ['ended'] : [];
  const isNews = wasReviewed || (isWebhook && action.runBy === 'agent');
  return action.status === 'approved' && isNews ? ['approved'] : [];
}
