import { type Action, randomHex } from '@secondkey/protocol';
import type { Parts } from '../parts.ts';
import { thenChange } from './two-admins.rules.ts';

/** Claims and makes an approved change to a principal, unless it has to wait. Gives the action as it then stands. */
export async function makeChange({ claims, commit, reads }: Parts, action: Action): Promise<Action> {
  const claim = { id: action.id, nonce: randomHex(), round: 1, called: false };
  await claims.answer('approval', claim, (step) => commit(thenChange(action, step)));
  return (await reads.action(action.id))?.action ?? action;
}
