import { type Action, isSettled } from '@secondkey/protocol';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { noSuchAction } from '../core/refusal.rules.ts';
import { answerBytes, clientLeft } from '../load/admission.ts';
import { problemFor } from '../core/api.ts';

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

export const endsWait = (action: Action, { until }: { until?: 'pending' }) =>
  isSettled(action) || action.status === until;

/**
 * Reads an action and holds the request as its query asks, or until the client or this process goes. While
 * it waits it keeps neither the action nor a share of the bytes in flight, so thousands can wait at once.
 */
export async function waitFor(
  parts: Parts,
  { request }: FastifyReply,
  id: string,
  { wait, until }: z.infer<typeof WaitQuery>,
  read: () => Promise<Action>,
  wanted = (action: Action) => endsWait(action, { until }),
): Promise<Action> {
  const { stopping } = parts.context;
  if (wait === 0 || stopping.aborted) return read();
  const { admission } = request;
  const over = new AbortController();
  const end = () => over.abort(null);
  const timer = setTimeout(end, wait * 1000);
  admission.over.addEventListener('abort', end);
  stopping.addEventListener('abort', end);
  const watch = parts.feed.watch(id, wanted);
  try {
    const first = await read().then((action) => (wanted(action) ? action : action.revision));
    if (typeof first !== 'number') return first;
    admission.giveBack();
    const heard = await watch.after(first, over.signal);
    if (!(await admission.take(answerBytes.read))) throw clientLeft;
    const action = heard ?? (await parts.reads.action(id))?.action;
    if (!action) throw problemFor(noSuchAction);
    await request.confirmCaller();
    return action;
  } finally {
    watch.stop();
    clearTimeout(timer);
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
