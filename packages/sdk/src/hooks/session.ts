import type { Context, Look } from '@secondkey/protocol';
import type { Call, Secondkey } from '../client.ts';
import type { Prober } from './guard.ts';
import type { Notes, TextStore } from './notes.ts';

export interface AnswerOptions {
  /** How long to wait for a reviewer. */
  waitMs: number;
  /** Give up on a gate that has answered nothing at all for this long. */
  silenceMs?: number;
  /** Answer `defer`, without waiting, to a call that needs a person. */
  defer?: boolean;
  context?: Omit<Context, 'runId'>;
  storeFor(session: string): TextStore;
  /** Only where the host's sandbox is meant to be on. */
  prober?: Prober;
  /** Where a person can decide an action. */
  pageOf?: (id: string) => string;
  /** This process does not see the host's files. */
  isBlind?: boolean;
  /** Asks policy what to look at, where there is a shorter way than the client. */
  planLook?: (call: Call) => Promise<Look>;
  /** The host no longer wants the call, as after Esc. */
  signal?: AbortSignal;
}

/** What one hook has to work with. */
export interface Session {
  id: string;
  client: Secondkey;
  notes: Notes;
  /** Aborts when the hook has to answer. */
  signal: AbortSignal;
}
