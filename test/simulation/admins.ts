import { giveCover } from '../../services/approval/src/people/cover.rules.ts';
import { changePrincipal } from '../../services/approval/src/people/principals.rules.ts';
import { setTwoAdmins, withSecondAdmin } from '../../services/approval/src/people/two-admins.rules.ts';
import { between, chance, hex, pick, sleep } from './clock.ts';
import { agents, pinned, staff, tenant } from './staff.ts';

/** What admins do to people's power. As at the edge, all of it may have to wait for a second admin. */
export function createAdmins({ reviewersFile }, send, sendAs) {
  const covers = [];
  const ask = (by, commandOf, bodyMs = 0) =>
    sendAs(by, (me) => withSecondAdmin(me, `act_${hex()}`, commandOf(me)), bodyMs);
  const change = (id, changes) => ask('admin', (me) => changePrincipal(me, tenant, id, changes));

  return {
    covers,
    change,

    /** An admin opens a request that would give them their role back, and is demoted before its body arrives. */
    outstay: async () => {
      const restored = { roles: ['admin'], disabled: false };
      const slow = ask('deputy', (me) => changePrincipal(me, tenant, me.id, restored), between(1, 3000));
      await change('deputy', pick([{ roles: [] }, { disabled: true }]));
      await slow;
      await change('deputy', restored);
    },

    demoteAWhile: async (id = pick([...Object.keys(staff), ...Object.keys(staff), ...agents])) => {
      await change(id, staff[id] && chance(0.7) ? { roles: staff[id].slice(1) } : { disabled: true });
      await sleep(between(2000, 20_000));
      await change(id, { roles: staff[id] ?? [], disabled: false });
    },

    cover: (id = pick(['guest', 'max']), role = pick(['support', 'finance']), ms = between(3000, 40_000)) => {
      const until = Date.now() + ms;
      covers.push({ id, role, until });
      return ask('admin', (me) => giveCover(me, tenant, id, { role, until }));
    },

    requireTwoAWhile: async () => {
      await send(setTwoAdmins(true));
      await sleep(between(20_000, 50_000));
      await send(setTwoAdmins(false));
    },

    unpinAWhile: async (id) => {
      const { [id]: _dropped, ...others } = pinned;
      reviewersFile.write(others);
      await sleep(between(2000, 10_000));
      reviewersFile.write(pinned);
    },
  };
}
