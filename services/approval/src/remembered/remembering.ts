// A commit names its rows before it runs. Where those follow from other rows, they are looked up here first.
import type { Evaluation, kinds, Principal, Statement } from '@secondkey/protocol';
import type { z } from 'zod';
import type { Commit } from '../core/commit.ts';
import { accountKey } from '../core/state.rules.ts';
import type { Command } from '../core/world.rules.ts';
import { notePolicy } from '../policies/enactment.rules.ts';
import type { Reads } from '../reads.ts';
import { endOutdated, memoryKeys } from './remembered.rules.ts';

type Rows = Pick<Command<never>, 'memories' | 'accounts'>;

/** The approvals that may cover a call, and their voters. One that is cast meanwhile is missed, and a person asked. */
export async function rowsForVerdict(
  reads: Pick<Reads, 'memory'>,
  tenant: string,
  verdict: Evaluation,
): Promise<Rows> {
  const memories = memoryKeys(tenant, verdict);
  const found = await Promise.all(memories.map((key) => reads.memory(key)));
  const approvals = found.flatMap((memory) => memory?.approvals ?? []);
  return { memories, accounts: approvals.map(({ voter }) => accountKey(tenant, voter.id)) };
}

/** Where a vote on this action would be remembered. An action's asks never change once it has any. */
export async function memoriesForVote(
  reads: Pick<Reads, 'action'>,
  { tenant }: Principal,
  id: string,
): Promise<string[]> {
  return memoryKeys(tenant, { asks: (await reads.action(id))?.action.asks ?? [], history: [] });
}

export async function takePolicy(
  reads: Pick<Reads, 'memories'>,
  commit: Commit,
  { claims, time }: Statement<z.infer<typeof kinds.policy.claims>>,
): Promise<void> {
  const { version, observing, rememberable: hashes = [] } = claims;
  await commit(notePolicy({ version, observing, hashes, since: Date.parse(time) }));
  const outdated = (await reads.memories()).filter(({ approvals }) =>
    approvals.some(({ ruleHash }) => !hashes.includes(ruleHash)),
  );
  await Promise.all(outdated.map(({ key }) => commit(endOutdated(key))));
}
