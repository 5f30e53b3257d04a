import type { Action } from '@secondkey/protocol';
import type { Parts } from '../parts.ts';
import { whyWaiting } from './warnings.rules.ts';

/** Before this, an approved call is only on its way, and nothing is looked up. */
const promptMs = 2000;

/** Why an approved call has not started, if anything is known to hold it up. */
export async function holdUpOf({ reads }: Parts, id: string): Promise<string | undefined> {
  const state = await reads.action(id);
  if (state?.action.status !== 'approved') return undefined;
  const holder = state.resource && (await reads.resource(state.resource))?.holder;
  return whyWaiting(state, await reads.halts(state.action.tenant), holder);
}

/** A hold-up comes and goes without a revision, so only an answer's `message` can tell of it. */
export async function withHoldUp(parts: Parts, action: Action): Promise<Action> {
  const isLate = action.status === 'approved' && Date.now() - Date.parse(action.updatedAt) > promptMs;
  const why = isLate && (await holdUpOf(parts, action.id));
  return why ? { ...action, message: `${action.message} ${why.replace(/\.?$/, '.')}` } : action;
}
