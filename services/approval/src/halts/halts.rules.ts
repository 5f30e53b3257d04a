import { type Halt, kinds, type Principal, toTime } from '@secondkey/protocol';
import { notAnAdmin } from '../people/principals.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { isAdmin } from '../core/state.rules.ts';
import { type Command, emit, type World } from '../core/world.rules.ts';

type Order = { reason: string; tool?: string; agent?: string };

export function halt(admin: Principal, order: Order): Command<Halt | Refused> {
  return { run: (world) => (isAdmin(admin) ? placeHalt(world, admin.tenant, admin.id, order) : notAnAdmin) };
}

export function placeHalt(world: World, tenant: string, by: string, { reason, tool, agent }: Order): Halt {
  const scope = { tool: tool ?? null, agent: agent ?? null };
  const placed = { id: `halt_${world.random()}`, tenant, reason, ...scope, by, at: toTime(world.now) };
  world.halts.set(placed.id, placed);
  recordHalt(world, placed, by, false);
  return placed;
}

export function resume(admin: Principal, id: string): Command<Halt | Refused> {
  return {
    run(world) {
      if (!isAdmin(admin)) return notAnAdmin;
      const placed = world.halts.get(id);
      if (placed?.tenant !== admin.tenant) return new Refused('not_found', 'No such halt is in force.');
      world.halts.delete(id);
      recordHalt(world, placed, admin.id, true);
      return placed;
    },
  };
}

function recordHalt(world: World, placed: Halt, by: string, lifted: boolean): void {
  const { id, tenant, tool, agent } = placed;
  emit(world, kinds.halt, {
    subject: id,
    tenant,
    data: { ...placed, lifted },
    claims: { tool, agent, by, lifted, position: world.position + 1 },
  });
}
