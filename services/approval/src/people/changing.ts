import { Action, Change, type Principal, randomHex } from '@secondkey/protocol';
import type { FastifyReply } from 'fastify';
import { blockIfStranded } from '../actions/close.rules.ts';
import { waitForVerdict } from '../actions/waiting.ts';
import { unlessRefused } from '../core/api.ts';
import type { Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';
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
export async function makeChange(parts: Parts, action: Action): Promise<Action> {
  const { claims, commit, reads } = parts;
  const claim = { id: action.id, nonce: randomHex(), round: 1, called: false };
  await claims.answer('approval', claim, (step) => commit(thenChange(action, step)));
  const { tenant, id, owner, disown } = Change.parse(action.args);
  if (owner ?? disown) await blockStranded(parts, tenant, id);
  return (await reads.action(action.id))?.action ?? action;
}

/** Ends the pending calls that a change to this principal has left unable to run. One that it misses takes no approval. */
export async function blockStranded({ commit, reads }: Parts, tenant: string, id: string): Promise<void> {
  const principal = (await reads.account(accountKey(tenant, id)))?.principal;
  const pending = principal ? await reads.pendingOf(principal) : [];
  await Promise.all(pending.map(({ id, bytes }) => commit(blockIfStranded(id, bytes))));
}
