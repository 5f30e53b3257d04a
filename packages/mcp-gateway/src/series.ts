import { type Action, canonicalJson, sha256, type ToolInfo } from '@secondkey/protocol';
import type { Call } from '@secondkey/sdk';

/**
 * MCP gives a call no id, so a retry looks like a new call. An agent's identical calls therefore form a
 * series, with the idempotency keys NAME.1, NAME.2 and so on, and the gate's actions are the only state.
 */
export function seriesName({ tool, args, context = {} }: Call, isByRun = false): string {
  const { runId, onBehalfOf } = context;
  const scope = [...(isByRun && runId ? [runId] : []), ...(onBehalfOf ? [{ onBehalfOf }] : [])];
  return `mcp-${sha256(canonicalJson([tool, args, ...scope]))}`;
}

/** The last action of a series, and whether a client has been given its outcome. */
export interface Last {
  action: Action;
  isDelivered: boolean;
}

/**
 * Whether the same call again is a new one. The last must have been harmless to repeat, and nobody may be coming
 * back for its answer.
 */
export function isSpent(
  { action, isDelivered }: Last,
  tool: Pick<ToolInfo, 'risk' | 'repeats'>,
  holdMs: number,
): boolean {
  const { final, status, code, supersedes, timeline, createdAt, receipt } = action;
  // Its own client stopped it, so to send it again is to want it after all.
  if (code === 'cancelled' && action.closedBy?.id === action.agent) return true;

  const { risk, repeats = risk === 'read' ? 'fresh' : 'stored' } = action.isRead ? { risk: 'read' } : tool;
  const isFresh = repeats === 'fresh';
  // An error is an answer, where silence may mean that the call is still under way.
  const hasAnswer =
    status === 'executed' || status === 'failed' || receipt?.attempts.at(-1)?.error === 'tool_error';
  if (isFresh && isDelivered && (hasAnswer || (risk === 'read' && status === 'unknown'))) return true;

  const changedNothing = (isFresh && risk === 'read') || status === 'blocked' || code === 'not_sent';
  const askedAPerson = supersedes !== null || timeline.some((step) => step.status === 'pending');
  // It ended while its caller was still held.
  return (
    final && changedNothing && !askedAPerson && Date.parse(endOf(action)) - Date.parse(createdAt) < holdMs
  );
}

/** Not `updatedAt`, which a spot check or a late receipt moves. */
export function endOf({ timeline, updatedAt }: Action): string {
  return timeline.at(-1)?.at ?? updatedAt;
}
