import {
  type Action,
  isJsonObject,
  isSettled,
  type Moved,
  shorten,
  showHidden,
  type Status,
} from '@secondkey/protocol';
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
    /** The action that it took the place of, and the one that took its place. */
    supersedes: string | null;
    supersededBy: string | null;
    /** The facts that moved after an approval, by the names that policy gives them and without their values. */
    moved: string[];
    /** The marks of its run that tripped a rule. */
    marks: string[];
    /** What a reviewer must know of its SQL, in our own words. */
    cautions: string[];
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
    headline: `${prefixes[event] ?? ''}${headlineOf(action)}`,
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
      supersedes: action.supersedes,
      supersededBy: action.supersededBy,
      moved: [...new Set(action.moved?.map(nameOf))],
      marks: [...new Set(action.markedBy?.map(({ mark }) => mark))],
      cautions: cautionsOf(action),
    },
    alert: null,
  };
}

function headlineOf({ status, code, moved, supersedes, edit }: Action): string {
  if (code === 'asked_again') return 'Not run: asked again';
  if (code === 'facts_unsettled') return 'Blocked: its facts kept moving';
  const isAskedAgain = status === 'pending' && supersedes && (moved ?? !edit);
  return isAskedAgain ? `Asked again. ${headlines.pending}` : headlines[status];
}

/** Past the fact's name, a path can hold keys that came with the data. A preview's `rows` is our own. */
const nameOf = ({ fact }: Moved) => /^[^.[]*(\.rows$)?/.exec(fact)?.[0] ?? '';

/** The statement and its tables are arguments, and its count is a fact, so only a summary can send those. */
function cautionsOf({ analysis, facts }: Action): string[] {
  const statements = analysis?.parts.filter(({ sql }) => sql) ?? [];
  const previews = Object.values(facts)
    .filter(isJsonObject)
    .filter(({ leavesOut }) => Array.isArray(leavesOut));
  return [
    statements.some(({ sql }) => sql?.lacksWhere) && 'A statement has no WHERE.',
    statements.some(({ doubt }) => doubt !== null) && 'A statement is not understood.',
    previews.some(({ rows }) => rows === null) && 'The number of rows is not known.',
    previews.some(({ leavesOut }) => (leavesOut as unknown[]).length > 0) &&
      'The count of rows leaves out some effects, which the console lists.',
  ].filter((line) => line !== false);
}

/** Policy sums up a tool that has no template as its name and its arguments, and those must not leave. */
function summaryOf({ summary, tool }: Action): string {
  const text = !summary || summary.startsWith(`${tool} {`) ? tool : summary;
  return shorten(showHidden(text), summaryLengthMax);
}

/** The lines under the summary, for a person to read. */
export function detailsOf({ tenant, url, action }: Notice): string[] {
  // A notice that an earlier release queued has none of these.
  const { coveredBy = [], rememberable = false, moved = [], marks = [], cautions = [] } = action ?? {};
  const isPending = action?.status === 'pending';
  const listOf = (names: string[]) => shorten(names.join(', '), summaryLengthMax);
  const linkTo = (id: string) => new URL(id, url).href;
  const isMovedOn = action?.code === 'asked_again' || action?.code === 'facts_unsettled';
  return [
    (isPending || isMovedOn) &&
      moved.length > 0 &&
      `Facts that moved after it was approved: ${listOf(moved)}`,
    isPending && action.supersedes && `In place of ${linkTo(action.supersedes)}`,
    action?.supersededBy && `Now in its place: ${linkTo(action.supersededBy)}`,
    isPending && cautions.length > 0 && cautions.join(' '),
    isPending && marks.length > 0 && `Earlier calls left these marks: ${listOf(marks)}`,
    action ? `Agent: ${action.agent} (tenant ${tenant})` : `Tenant: ${tenant}`,
    action?.irreversible && `Cannot be undone: ${shorten(showHidden(action.irreversible), summaryLengthMax)}`,
    isPending && rememberable && 'In the console, an approval can be remembered for later calls like this.',
    coveredBy.length > 0 && `Covered by a remembered approval of ${coveredBy.join(' and ')}`,
    isPending && action.deadline && `Decide by ${new Date(action.deadline).toUTCString()}`,
  ].filter((line) => typeof line === 'string');
}
