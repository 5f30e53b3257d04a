import { type Action, isSettled, shorten, showHidden, type Status } from '@secondkey/protocol';
import type { Event } from '../config.ts';

const summaryLengthMax = 500;

/** All that leaves the deployment. It is the `data` of a webhook and of a Knock workflow. */
export interface Notice {
  event: Event;
  tenant: string;
  /** In our own words, with nothing of an agent's. */
  headline: string;
  summary: string;
  url: string;
  time: string;
  action: {
    id: string;
    revision: number;
    agent: string;
    tool: string;
    status: Status;
    code: string | null;
    /** Whether the agent has nothing more to wait for. */
    settled: boolean;
    deadline: string | null;
    irreversible: string | null;
    /** Whether an approval in the console can be remembered. */
    rememberable: boolean;
    /** Those whose remembered approvals covered it. */
    coveredBy: string[];
  } | null;
  alert: { kind: string; count: number } | null;
}

const headlines: Record<Status, string> = {
  proposed: 'Proposed',
  pending: 'Approval needed',
  approved: 'Approved',
  executing: 'Approved and running',
  unknown: 'Outcome unknown: someone must check',
  executed: 'Done',
  failed: 'Failed',
  blocked: 'Blocked',
  rejected: 'Rejected',
  expired: 'Expired without running',
  superseded: 'Replaced by an edit',
  cancelled: 'Cancelled',
};
const prefixes: Partial<Record<Event, string>> = { escalated: 'Escalated. ', reminder: 'Reminder. ' };

export function noticeOf(event: Event, action: Action, origin: string): Notice {
  const { id, revision, tenant, agent, tool, status, code, expiresAt, irreversible } = action;
  const settled = isSettled(action);
  return {
    event,
    tenant,
    headline: `${prefixes[event] ?? ''}${headlines[status]}`,
    summary: summaryOf(action),
    url: `${origin}/actions/${id}`,
    time: action.updatedAt,
    action: {
      id,
      revision,
      agent,
      tool,
      status,
      code,
      settled,
      deadline: expiresAt,
      irreversible,
      rememberable: action.rememberable !== undefined,
      coveredBy: [...new Set(action.coveredBy?.map(({ voter }) => voter))],
    },
    alert: null,
  };
}

/** Policy sums up a tool that has no template as its name and its arguments, and those must not leave. */
function summaryOf({ summary, tool }: Action): string {
  const text = !summary || summary.startsWith(`${tool} {`) ? tool : summary;
  return shorten(showHidden(text), summaryLengthMax);
}

/** The lines under the summary, for a person to read. */
export function detailsOf({ tenant, action }: Notice): string[] {
  // A notice that an earlier release queued has none of these.
  const { coveredBy = [], rememberable = false } = action ?? {};
  const isPending = action?.status === 'pending';
  return [
    action ? `Agent: ${action.agent} (tenant ${tenant})` : `Tenant: ${tenant}`,
    action?.irreversible && `Cannot be undone: ${shorten(showHidden(action.irreversible), summaryLengthMax)}`,
    isPending && rememberable && 'In the console, an approval can be remembered for later calls like this.',
    coveredBy.length > 0 && `Covered by a remembered approval of ${coveredBy.join(' and ')}`,
    isPending && action.deadline && `Decide by ${new Date(action.deadline).toUTCString()}`,
  ].filter((line) => typeof line === 'string');
}
