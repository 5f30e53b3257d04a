import { type HookAnswer, type HookEvent, type Host, object, text } from '@secondkey/hosts';
import type { Secondkey } from '../client.ts';
import { SecondkeyError } from '../error.ts';
import { sleep } from '../time.ts';
import { report, sweep } from './after.ts';
import { decide } from './before.ts';
import { Notes } from './notes.ts';
import type { AnswerOptions, Session } from './session.ts';

/** How long past its wait a hook may take to answer, and how long past it the host is told to wait. */
export const slackMs = { ours: 5000, hosts: 30_000 } as const;

/** Answers one event, in time: the host would run the tool on a timeout. Throws only if the input is no event. */
export async function answerHook<Output>(
  client: Secondkey,
  host: Host<Output>,
  input: unknown,
  options: AnswerOptions,
): Promise<Output> {
  const fields = object(input, 'it');
  const event = host.read(fields);
  const id = text(fields, 'session_id');
  const isBefore = event.kind === 'before';

  const stop = new AbortController();
  const abort = () => stop.abort(new Error('the hook was cancelled'));
  const timer = setTimeout(
    () => stop.abort(new Error('the gate did not answer in time')),
    (isBefore ? options.waitMs : 0) + slackMs.ours,
  );
  if (options.silenceMs) void stopIfDown(client, options.silenceMs, stop);
  // What has run is worth reporting even when the turn was interrupted.
  if (isBefore) options.signal?.addEventListener('abort', abort);

  let answer: HookAnswer;
  try {
    if (isBefore) options.signal?.throwIfAborted();
    const notes = new Notes(options.storeFor(id));
    answer = await handle({ id, client, notes, signal: stop.signal }, event, host, options);
  } catch (error) {
    const cause = (error instanceof Error ? error.message : String(error)).replace(/\.$/, '');
    answer = isBefore
      ? { decision: 'deny', reason: `Secondkey could not decide, so the call did not run: ${cause}.` }
      : { warning: `Secondkey could not record what came of a call: ${cause}.` };
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', abort);
    stop.abort();
  }
  return host.write(answer, text(fields, 'hook_event_name'));
}

async function handle(
  session: Session,
  event: HookEvent,
  host: Host<unknown>,
  options: AnswerOptions,
): Promise<HookAnswer> {
  switch (event.kind) {
    case 'start':
      session.notes.remove('workspace', '');
      session.notes.add('workspace', '', event.workspace);
      return {};
    case 'before':
      return decide(session, event, { ...options, host });
    case 'after':
      return report(session, event);
    case 'sweep':
      return sweep(session, event);
  }
}

/** A slow verdict and a dead gate look alike, so a hook that is kept waiting asks something easy as well. */
async function stopIfDown(client: Secondkey, silenceMs: number, stop: AbortController): Promise<void> {
  try {
    await sleep(silenceMs / 4, stop.signal);
    await client.me({
      signal: AbortSignal.any([stop.signal, AbortSignal.timeout(Math.ceil(silenceMs * 0.75))]),
    });
  } catch (error) {
    if (!(error instanceof SecondkeyError) || error.code === 'unreachable')
      stop.abort(new Error('the gate does not answer. Tell the user, who may have to start it'));
  }
}
