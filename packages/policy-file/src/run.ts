// What every kind of tool has. Each kind is one file here, and one in the executor.
import type { Payload } from '@secondkey/protocol';

export const defaultTimeoutMs = 30_000;
const defaultReportWithinMs = 15 * 60_000;

export interface Runnable {
  /** What the tool's hash covers, beside its schema. */
  hashed: unknown;
  /** How long one attempt may take to have an outcome. */
  timeoutMs: number;
  idempotentMs: number | null;
  /** Why it cannot take these arguments, though they fit its schema. */
  argsProblem?(payload: Payload): string | undefined;
  /** Why the call could not be made, though no rule blocks it. */
  fault?(payload: Payload): string | undefined;
}

export interface AgentRun extends Runnable {
  kind: 'agent';
}

export function agentRun(reportWithinMs = defaultReportWithinMs): AgentRun {
  return { kind: 'agent', hashed: 'agent', timeoutMs: reportWithinMs, idempotentMs: null };
}
