import { Action, type Principal, randomHex } from '@secondkey/protocol';
import type { FastifyReply } from 'fastify';
import { waitForVerdict } from '../actions/waiting.ts';
import { unlessRefused } from '../core/api.ts';
import type { Refused } from '../core/refusal.rules.ts';
import type { Command } from '../core/world.rules.ts';
import type { Parts } from '../parts.ts';
import { type Handed, thenChange, withSecondAdmin } from './two-admins.rules.ts';

export const Held = Action.describe('With two admins: the action that another admin must approve.');

/** Gives the changed principal or, with status 202, the action in which the change waits for a second admin. */
export async function changeOrAsk(
  parts: Parts,
  reply: FastifyReply,
  command: Command<Principal | Refused>,
  handed?: Handed,
): Promise<Principal | Action> {
  const { caller, commit } = reply.request;
  const id = `act_${randomHex()}`;
  const result = unlessRefused(await commit(withSecondAdmin(caller, id, command, handed)));
  if (!('action' in result)) return result;
  reply.status(202);
  return waitForVerdict(
    parts,
    reply,
    id,
    async () => (await parts.reads.action(id))?.action ?? result.action,
  );
}

/** Claims and makes an approved change to a principal, unless it has to wait. Gives the action as it then stands. */
export async function makeChange({ claims, commit, reads }: Parts, action: Action): Promise<Action> {
  const claim = { id: action.id, nonce: randomHex(), round: 1, called: false };
  await claims.answer('approval', claim, (step) => commit(thenChange(action, step)));
  return (await reads.action(action.id))?.action ?? action;
}
