import type { Run as ToolRun, Tool } from '@secondkey/policy-file';
import type { Payload, RowsMax, Trace } from '@secondkey/protocol';
import type { ServiceContext } from '@secondkey/runtime';
import type { Fate, Look } from '../follow-up.ts';
import type { Homes } from '../mcp/homes.ts';
import type { Commit, Exchange, Job } from '../rules.ts';

/**
 * Makes one attempt, unless it cannot start before `startBy`. Never throws. `store` replaces what a crash would leave of
 * the attempt, and says whether this copy still holds the run.
 */
export type Send = (
  payload: Payload,
  startBy: number,
  trace?: Trace | null,
  store?: (underWay: Exchange) => Promise<boolean>,
) => Promise<Exchange>;

/** What a kind that keeps sessions needs of the executor. */
export interface Host extends Pick<ServiceContext, 'log'> {
  homes: Homes;
}

/** How the executor reaches one kind of tool. */
export interface Kind<Run extends ToolRun = ToolRun> {
  /** The key of the session that the call needs, if another copy of the executor has it. */
  homeElsewhere?(run: Run, payload: Payload): Promise<string | undefined>;
  /** Does all that can fail before anything is sent. If that fails, it gives the attempt that never left. */
  prepare(run: Run, tool: Tool, payload: Payload, rowsMax?: RowsMax): Promise<Send | Exchange | 'changed'>;
  /** Asks how a job that a call has started is getting on. */
  look?(run: Run, job: Job, payload: Payload, trace?: Trace | null): Promise<Look>;
  /** Asks what has become of a transaction. Throws if there is no answer. */
  fateOf?(run: Run, transaction: Commit['transaction']): Promise<Fate>;
  close?(): Promise<void>;
}
