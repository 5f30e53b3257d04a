import { type Action, isSettled } from '@secondkey/protocol';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';

const waitSecondsMax = 300;
const verdictWaitSeconds = 5;

export const WaitQuery = z.strictObject({
  wait: z.coerce
    .number()
    .min(0)
    .max(waitSecondsMax)
    .default(0)
    .describe('Seconds to wait for the action to end, become unknown, or be ready for its agent to claim.'),
  until: z.literal('pending').optional().describe('Also answer once the action is pending.'),
});

/** Reads an action and holds the request as its query asks, or until the client or this process goes. */
export async function waitFor(
  { feed, context: { stopping } }: Parts,
  reply: FastifyReply,
  id: string,
  { wait, until }: z.infer<typeof WaitQuery>,
  read: () => Promise<Action>,
  wanted = (action: Action) => isSettled(action) || action.status === until,
): Promise<Action> {
  if (wait === 0 || stopping.aborted) return read();
  const over = new AbortController();
  const end = () => over.abort(null);
  const timer = setTimeout(end, wait * 1000);
  reply.raw.once('close', end);
  stopping.addEventListener('abort', end);
  try {
    return await feed.wait(id, read, wanted, over.signal);
  } finally {
    clearTimeout(timer);
    reply.raw.off('close', end);
    stopping.removeEventListener('abort', end);
  }
}

/** For a request that makes a new action: holds it a little, so that the answer has the verdict. */
export function waitForVerdict(
  parts: Parts,
  reply: FastifyReply,
  id: string,
  make: () => Promise<Action>,
): Promise<Action> {
  return waitFor(parts, reply, id, { wait: verdictWaitSeconds }, make, ({ status }) => status !== 'proposed');
}
