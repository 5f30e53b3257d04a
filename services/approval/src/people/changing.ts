import { Action, type Principal, randomHex } from '@secondkey/protocol';
import type { FastifyReply } from 'fastify';
import type { Parts } from '../parts.ts';
import type { Refused } from '../core/refusal.rules.ts';
import { type Handed, withSecondAdmin } from './two-admins.rules.ts';
import type { Command } from '../core/world.rules.ts';
import { unlessRefused } from '../core/api.ts';
import { waitForVerdict } from '../actions/waiting.ts';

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
