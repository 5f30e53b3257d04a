import type { Action } from '@secondkey/protocol';
import type { Feed } from '../events/feed.ts';
import { KiB, MiB } from './capacity.ts';
import type { Hold, Holder, Shares } from './shares.ts';

/** However small a call is, it costs the services about as much as this much text. */
const callBytesMin = 16 * KiB;
/** By default a caller has room for one such call at a time, so a greater weight would only starve it. */
const callBytesMax = MiB;
/** An action that takes longer is waiting for a halt, a tool or a facts source, and not for the services. */
const holdMsMax = 2000;
/** Thousands of small calls at once are ordinary use, and their callers must hear back in time. */
const smallCallWaitMsMax = 2000;

const weightOf = (bytes: number) => Math.min(Math.max(bytes, callBytesMin), callBytesMax);

const isInPipeline = ({ status, runBy }: Action) =>
  status === 'proposed' || (status === 'approved' && runBy === 'executor');

/** Runs the commit of one proposal, which gives its action unless it was refused. */
export type Turn = <Made extends Action | undefined>(propose: () => Promise<Made>) => Promise<Made>;

/**
 * Outboxes and topics are first come, first served, so the place to be fair is before them. A proposal
 * takes a share of the pipeline and keeps it until it waits for a person, starts to run or ends. An agent's
 * flood therefore waits here, and what is ahead of another agent's call further on is always little.
 */
export function createPacing(pipeline: Shares, feed: Feed) {
  function keepWhileInPipeline(hold: Hold, id: string): void {
    const release = () => {
      clearTimeout(timer);
      stop();
      hold.release();
    };
    const timer = setTimeout(release, holdMsMax).unref();
    const stop = feed.listen(({ action }) => isInPipeline(action) || release(), id);
  }

  function turnOf(hold: Hold): Turn {
    return async (propose) => {
      let made;
      try {
        return (made = await propose());
      } finally {
        if (made && isInPipeline(made)) keepWhileInPipeline(hold, made.id);
        else hold.release();
      }
    };
  }

  function tryTurn(agent: Holder, bytes: number): Turn | undefined {
    const hold = pipeline.tryTake(agent, weightOf(bytes));
    return hold && turnOf(hold);
  }

  /** Waits for one call's share. Gives nothing if the signal aborts first. */
  const share = (holder: Holder, bytes: number, signal: AbortSignal) =>
    pipeline.take(holder, weightOf(bytes), signal);

  async function turn(agent: Holder, bytes: number, signal: AbortSignal): Promise<Turn | undefined> {
    const hold = await share(agent, bytes, signal);
    return hold && turnOf(hold);
  }

  return {
    share,
    tryTurn,
    turn,
    /** For a caller that waits on the line: a small call goes out of turn before that caller gives up. */
    async promptTurn(agent: Holder, bytes: number, gone: AbortSignal): Promise<Turn | undefined> {
      if (bytes > callBytesMin) return turn(agent, bytes, gone);
      return (
        tryTurn(agent, bytes) ??
        (await turn(agent, bytes, AbortSignal.timeout(smallCallWaitMsMax))) ??
        ((propose) => propose())
      );
    },
  };
}
