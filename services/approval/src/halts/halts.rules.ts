import { type Halt, kinds, type Principal, toTime } from '@secondkey/protocol';
import { notAnAdmin } from '../people/principals.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { isAdmin } from '../core/state.rules.ts';
import { type Command, emit, type World } from '../core/world.rules.ts';

export function halt(
  admin: Principal,
  { reason, tool, agent }: { reason: string; tool?: string; agent?: string },
): Command<Halt | Refused> {
  return {
    run(world) {
      if (!isAdmin(admin)) return notAnAdmin;
      const placed: Halt = {
        id: `halt_${world.random()}`,
        tenant: admin.tenant,
        reason,
        tool: tool ?? null,
        agent: agent ?? null,
        by: admin.id,
        at: toTime(world.now),
      };
      world.halts.set(placed.id, placed);
      recordHalt(world, placed, admin, false);
      return placed;
    },
  };
}

export function resume(admin: Principal, id: string): Command<Halt | Refused> {
  return {
    run(world) {
      if (!isAdmin(admin)) return notAnAdmin;
      const placed = world.halts.get(id);
      if (placed?.tenant !== admin.tenant) return new Refused('not_found', 'No such halt is in force.');
      world.halts.delete(id);
      recordHalt(world, placed, admin, true);
      return placed;
    },
  };
}

function recordHalt(world: World, placed: Halt, admin: Principal, lifted: boolean): void {
  const { id, tenant, tool, agent } = placed;
  emit(world, kinds.halt, {
    subject: id,
    tenant,
    data: { ...placed, lifted },
    claims: { tool, agent, by: admin.id, lifted, position: world.position + 1 },
  });
}
