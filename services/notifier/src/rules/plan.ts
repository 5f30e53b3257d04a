import { isOwner, openRoles, ownerRole, reviewerRoles } from '@secondkey/authority';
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

/** What only an owner can decide goes to that owner, and to no channel that other people read. */
function concerns(route: Route, action: Action, roles: readonly string[]): boolean {
  if (route.owner) return isOwner({ id: route.owner }, action) && roles.includes(ownerRole);
  if (route.roles) return route.roles.some((role) => roles.includes(role));
  return !action.owner || route.channel === 'webhook' || roles.some((role) => role !== ownerRole);
}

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

const escalatedAt = (route: Route, action: Action) =>
  action.escalatedTo.filter((role) => concerns(route, action, [role])).toSorted();

function requests(action: Action, route: Route): Event[] {
  const { asks, votes, escalatedTo } = action;
  const isEscalated = escalatedAt(route, action).length > 0;
  const firstAsked = reviewerRoles(asks).filter((role) => !escalatedTo.includes(role));
  const approvers = votes.filter(({ decision }) => decision === 'approve').map((v) => ({ ...v, id: v.by }));

  const events: Event[] = [];
  // A route that takes only `asked` still hears of what has been escalated to its roles.
  if (concerns(route, action, firstAsked) || (isEscalated && !route.events.includes('escalated')))
    events.push('asked');
  if (isEscalated) events.push('escalated');
  if (concerns(route, action, [...openRoles(asks, approvers), ...escalatedTo])) events.push('reminder');
  return events;
}

/** People hear how a review ended. A platform hears of every action, as it may have paused on any. */
function outcomes(action: Action, route: Route): Event[] {
  const isWebhook = route.channel === 'webhook';
  const wasReviewed = hasBeen(action, 'pending');
  if (!concerns(route, action, [...reviewerRoles(action.asks), ...action.escalatedTo])) return [];
  if (action.status === 'unknown') return isWebhook ? ['unknown'] : [];
  if (action.final) return isWebhook || wasReviewed ? ['ended'] : [];
  const isNews = wasReviewed || (isWebhook && action.runBy === 'agent');
  return action.status === 'approved' && isNews ? ['approved'] : [];
}
