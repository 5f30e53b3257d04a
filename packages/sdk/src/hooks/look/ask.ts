import type { Context, Look } from '@secondkey/protocol';
import type { Call } from '../../client.ts';
import { fingerprint } from '../notes.ts';
import type { AnswerOptions, Session } from '../session.ts';
import { targetsIn } from '../targets.ts';
import { lookAt } from './index.ts';

/** Adds to the call's context what is on the disk, of all that policy asks about. */
export async function lookFor(
  session: Session,
  call: Call,
  options: AnswerOptions,
): Promise<Look | undefined> {
  const { client, signal } = session;
  const { context = {} } = call;
  if (options.isBlind) return void (call.context = { ...context, blind: true });
  const look = await (options.planLook?.(call) ?? client.look(call, { signal }));
  call.context = { ...context, ...(await see(session, call, look, options)) };
  return look;
}

/** A reviewer can take minutes. Says what the call would reach now that they were not shown, if anything. */
export async function changeSince(
  session: Session,
  call: Call,
  look: Look,
  options: AnswerOptions,
): Promise<string | undefined> {
  const { found = {}, links = {}, targets = {} } = call.context ?? {};
  const now = await see(session, call, look, options);
  // A search that could not be finished then was approved as one that might reach anything.
  if (Object.entries(found).some(([id, paths]) => !now.found?.[id]?.every((path) => paths.includes(path))))
    return 'a search or a wildcard in it may take in another secret';
  if (Object.entries(now.links ?? {}).some(([from, to]) => links[from] !== to))
    return 'one of its paths leads elsewhere';
  return fingerprint(now.targets ?? {}) === fingerprint(targets)
    ? undefined
    : 'the current cluster, profile or repository is another';
}

async function see(
  { notes }: Session,
  { args, context = {} }: Call,
  look: Look,
  options: AnswerOptions,
): Promise<Context> {
  const store = () => options.storeFor(`folders of ${context.workspace}`);
  return { ...(await lookAt(look, context, { notes, store })), targets: targetsIn(args, context) };
}
