import { type Action, canonicalJson, sha256, type ToolInfo } from '@secondkey/protocol';
import type { Call } from '@secondkey/sdk';

/**
 * MCP gives a call no id, so a retry looks like a new call. An agent's identical calls therefore form a
 * series, with the idempotency keys NAME.1, NAME.2 and so on, and the gate's actions are the only state.
 */
export function seriesName({ tool, args }: Call): string {
  return `mcp-${sha256(canonicalJson([tool, args]))}`;
}

/**
 * Whether the same call again is a new one. That is so only if the last one changed nothing, troubled
 * nobody, and ended while its caller was still held, so that nobody is coming back for its answer.
 */
export function isSpent(last: Action, risk: ToolInfo['risk'], holdMs: number): boolean {
  const { final, status, code, edit, timeline, createdAt } = last;
  const changedNothing = risk === 'read' || status === 'blocked' || code === 'not_sent';
  const askedAPerson = edit !== null || timeline.some((step) => step.status === 'pending');
  const tookMs = Date.parse(endOf(last)) - Date.parse(createdAt);
  return final && changedNothing && !askedAPerson && tookMs < holdMs;
}

/** Not `updatedAt`, which a spot check or a late receipt moves. */
export function endOf({ timeline, updatedAt }: Action): string {
  return timeline.at(-1)?.at ?? updatedAt;
}
