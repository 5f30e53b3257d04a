import type { Look } from '@secondkey/protocol';
import type { Call } from '../../client.ts';
import type { AnswerOptions, Session } from '../session.ts';
import { targetsIn } from '../targets.ts';
import { lookAt } from './index.ts';

export interface LookOptions extends AnswerOptions {
  /** This process does not see the host's files. */
  isBlind?: boolean;
  /** Asks policy what to look at, where there is a shorter way than the client. */
  planLook?: (call: Call) => Promise<Look>;
}

/** Adds to the call's context what is on the disk, of all that policy asks about. */
export async function lookFor(
  { client, notes, signal }: Session,
  call: Call,
  options: LookOptions,
): Promise<Look | undefined> {
  const { context = {} } = call;
  if (options.isBlind) return void (call.context = { ...context, blind: true });
  const look = await (options.planLook?.(call) ?? client.look(call, { signal }));
  const shelf = () => options.shelfFor(`folders of ${context.workspace}`);
  call.context = {
    ...context,
    ...(await lookAt(look, context, { notes, shelf })),
    targets: targetsIn(call.args, context),
  };
  return look;
}
