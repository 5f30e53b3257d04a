// A client leaves a held call because its user stopped it, because its own time ran out, or because it was cut off.
import type { ServerContext } from '@modelcontextprotocol/server';

/** A client's attention to one request. */
export interface Attention {
  /** Aborts when the client has left. */
  signal: AbortSignal;
  /** Asked once it has left: whether the call should be cancelled. */
  wasStopped: () => boolean | Promise<boolean>;
  release?: () => void;
}

export type Attend = (request: Pick<ServerContext['mcpReq'], 'id' | 'signal'>) => Attention;

/**
 * A cancellation's reason is free text. The official SDKs and Claude Code name a timeout in it. Codex has the same
 * words for both, so whatever does not name one is a stop: a call that is cancelled in error can be made again.
 */
export const isStop = (reason: unknown) =>
  typeof reason !== 'string' || !/time(d[ _-]?| )?out|deadline/i.test(reason);
