import { isOwner } from '@secondkey/authority';
import {
  type Action,
  defaultTenant,
  describeGap,
  describeSwitchedOff,
  type Forks,
  type Kind,
  kinds,
  shorten,
  type Statement,
  type Status,
  toTime,
  unproven,
} from '@secondkey/protocol';
import type { Config } from '../config.ts';
import { type Notice, noticeOf } from './notice.ts';
import { type Delivery, deliveryId } from './plan.ts';

const headlines = {
  unknown: 'Outcome unknown: someone must check',
  blocked: 'Policy blocked a call',
  vote_refused: 'A vote was refused',
  set_aside: 'Records were set aside as unsigned, malformed or forged',
  gap: 'Kafka dropped records before a service had read them',
  fork: 'A witness refuses the audit log: its history has changed',
  halted: 'Execution is halted',
  resumed: 'A halt was lifted',
  unproven: 'The executor found no proof of the approvals for a granted call',
  two_admins: 'The rule of two admins was switched',
  not_enforced: 'Enforcement was switched off',
  emergency: 'Emergency approval: the skipped seats owe a review',
  emergency_overdue: 'The review of an emergency approval is overdue',
  emergency_flagged: 'A reviewer flagged an emergency approval',
};

const emergencyKinds = {
  declared: 'emergency',
  overdue: 'emergency_overdue',
  flagged: 'emergency_flagged',
} as const;

export interface Alert {
  kind: keyof typeof headlines;
  /** What makes a second raising a repeat. */
  id: string;
  subject: string;
  /** Null for the deployment as a whole, which the default tenant speaks for. */
  tenant: string | null;
  at: number;
  about: Action | string;
}

type Reading = Pick<Alert, 'kind' | 'about'> | false;

function reader<Claims>(kind: Kind<unknown, Claims>, read: (claims: Claims, writer: string) => Reading) {
  return [kind.type, (claims: unknown, writer: string) => read(kind.claims.parse(claims), writer)] as const;
}

/** The records, other than actions, that raise an alert. They read claims, which hold nobody's free text. */
const readers = new Map([
  reader(
    kinds.refusal,
    ({ attempted, principal, code, count }) =>
      attempted === 'vote' && {
        kind: 'vote_refused',
        about: `By ${principal}: ${code}${count ? `, the last of ${count}` : ''}`,
      },
  ),
  reader(kinds.halt, ({ lifted, by, tool, agent }) => ({
    kind: lifted ? 'resumed' : 'halted',
    about: `By ${by}, for ${tool ?? 'every tool'} and ${agent ?? 'every agent'}`,
  })),
  reader(kinds.setting, ({ twoAdmins }) => ({
    kind: 'two_admins',
    about: `It is now ${twoAdmins ? 'on' : 'off'}`,
  })),
  reader(
    kinds.enactment,
    ({ version, switchedOff }) =>
      switchedOff !== undefined && {
        kind: 'not_enforced',
        about: shorten(
          `Policy ${version.slice(0, 12)} only observes ${describeSwitchedOff(switchedOff)}`,
          500,
        ),
      },
  ),
  reader(kinds.emergency, ({ event, by, seats, dueAt }) => {
    const skipped = seats.map(({ roles }) => roles.join(' or ')).join(' and ');
    const about = `By ${by}, skipping ${skipped}. Review by ${new Date(dueAt).toUTCString()}`;
    return event !== 'acknowledged' && { kind: emergencyKinds[event], about };
  }),
  reader(kinds.gap, (gap, writer) => ({ kind: 'gap', about: describeGap(writer, gap) })),
  reader(kinds.setAside, ({ count }) => ({ kind: 'set_aside', about: `${count} on proposals` })),
]);

export function alertOfRecord(statement: Statement): Alert | undefined {
  const { writer, type, id, subject, tenant, time, claims } = statement;
  const reading = readers.get(type)?.(claims, writer);
  return reading ? { ...reading, id: `${type} ${id}`, subject, tenant, at: Date.parse(time) } : undefined;
}

export function alertOfFork({ witness, cause, since }: Forks[number]): Alert {
  const about = `${witness} ${cause}. Run audit verify --witnesses`;
  return {
    kind: 'fork',
    id: `fork ${witness} ${since}`,
    subject: 'fork',
    tenant: null,
    at: Date.parse(since),
    about,
  };
}

function alertKindOf({ status, code, receipt }: Action): Alert['kind'] | undefined {
  if (status === 'unknown' || (status === 'blocked' && code !== 'recently_rejected')) return status;
  return receipt?.attempts.at(-1)?.error === unproven ? 'unproven' : undefined;
}

export function alertOfAction(action: Action): Alert | undefined {
  const { id, tenant, updatedAt } = action;
  const kind = alertKindOf(action);
  return kind && { kind, id: `${kind} ${id}`, subject: id, tenant, at: Date.parse(updatedAt), about: action };
}

/**
 * Of one kind of alert a route gets, in each period, the first at once and the rest as one count. But every route of
 * the tenant gets each alert about an emergency, whatever its events and roles are.
 */
export function planAlert(alert: Alert, config: Config, origin: string, now: number) {
  const { kind, subject, about } = alert;
  if (alert.at + config.giveUpAfter <= now) return [];
  const tenant = alert.tenant ?? defaultTenant;
  const event = kind === 'unknown' ? 'unknown' : 'security';
  const isLoud = kind.startsWith('emergency');
  const period = Math.floor(now / config.collapseAlerts);
  // A second later, so that the period's last alerts have been counted.
  const restAt = (period + 1) * config.collapseAlerts + 1000;

  const told = { headline: headlines[kind], alert: { kind, count: 1 } };
  const url = isLoud ? `${origin}/actions/${subject}` : origin;
  const plain = { ...told, event, tenant, url, time: toTime(alert.at), action: null } as const;
  const notice: Notice =
    typeof about === 'string' ? { ...plain, summary: about } : { ...noticeOf(event, about, origin), ...told };
  const whileStatus: Status | null = kind === 'unknown' ? 'unknown' : null;

  return (
    config.routes
      .filter((route) => route.tenant === tenant && (isLoud || route.events.includes(event)))
      // An owner's route is for their own agents' calls.
      .filter(({ owner }) => !owner || (typeof about !== 'string' && isOwner({ id: owner }, about)))
      // A webhook is told of each unknown outcome by `plan`, so that its platform can resume.
      .filter((route) => kind !== 'unknown' || route.channel !== 'webhook')
      .map(({ id: route, channel }): Record<'first' | 'rest', Delivery> => {
        const at = (dueAt: number, part: string) => {
          const id = deliveryId(route, kind, isLoud ? alert.id : period, part);
          return { id, route, channel, dueAt, giveUpAt: dueAt + config.giveUpAfter };
        };
        return {
          first: { ...at(now, 'first'), subject, whileStatus, notice },
          rest: {
            ...at(restAt, 'rest'),
            subject: kind,
            whileStatus: null,
            notice: { ...plain, summary: '' },
          },
        };
      })
  );
}

/** The notice that stands for the alerts after a period's first. */
export function withCount(notice: Notice, count: number): Notice {
  const summary = `${count} more since ${new Date(notice.time).toUTCString()}`;
  return { ...notice, summary, alert: notice.alert && { ...notice.alert, count } };
}
