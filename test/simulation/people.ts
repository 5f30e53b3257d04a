import { kinds, limits } from '@secondkey/protocol';
import { cancel, resolve } from '../../services/approval/src/rules/close.ts';
import { halt, resume } from '../../services/approval/src/rules/halts.ts';
import { addPrincipal, changePrincipal } from '../../services/approval/src/rules/principals.ts';
import { propose } from '../../services/approval/src/rules/propose.ts';
import { Refused } from '../../services/approval/src/rules/refusal.ts';
import { vote } from '../../services/approval/src/rules/vote.ts';
import { between, chance, hex, pick, sleep } from './clock.ts';
import { ignoreOutage, insist } from './network.ts';
import { editions } from './policy.ts';
import { transitMsMax } from './shop.ts';

const tenant = 'default';
const staff = {
  sam: ['support'],
  sue: ['support'],
  fay: ['finance'],
  bo: ['support', 'finance'],
  max: ['manager'],
  guest: [],
};
const agents = ['bot', 'other-bot'];

/** Agents, reviewers and an admin. Gives what each of them asked for, and what they were told was done. */
export async function startPeople({ network, spawn, reached, receive }, approval, judge, shop) {
  const principals = {};
  const proposals = new Map();
  const ballots = [];
  const acknowledged = [];
  let busy = 0;

  const send = (command) => insist(() => approval.commit(command));
  const add = async (id, kind, roles) => {
    principals[id] = await send(addPrincipal(null, { id, kind, roles, keys: [], tenant }, id));
  };
  for (const [id, roles] of Object.entries({ ...staff, admin: ['admin'] })) await add(id, 'person', roles);
  for (const id of agents) await add(id, 'agent', []);
  const { admin } = principals;

  function later(ms, task) {
    busy++;
    spawn(() =>
      sleep(ms)
        .then(task)
        .then(() => busy--),
    );
  }

  async function act(command, deed) {
    const answer = await send(command);
    if (answer instanceof Refused) reached.add(`refused: ${answer.code}`);
    else acknowledged.push(deed);
  }

  async function proposeOne() {
    const [id, agent] = [`act_${hex()}`, principals[pick(agents)]];
    const tool = chance(0.65) ? 'refund' : 'credit';
    const args = { order: `o${between(1, 6)}`, amount: pick([10, 30, 40, 50, 90, 110, 160, 200]) };
    const call = { tool, args, context: chance(0.3) ? { onBehalfOf: pick(Object.keys(staff)) } : {} };
    proposals.set(id, structuredClone(call));
    await act(propose(agent, id, call), { id });
    if (chance(0.2)) {
      const again = chance(0.5) ? call : { ...call, args: { ...args, amount: 5 } };
      later(between(0, 5000), () => act(propose(agent, id, again), { id, args: again.args }));
    }
    if (chance(0.1)) later(between(0, 8000), () => act(cancel(agent, id), { id, status: 'cancelled' }));
  }

  /** Votes from a snapshot that may be long out of date, and now and then on another action's payload. */
  function review({ id, ...own }) {
    const { payloadHash, args: saw } = chance(0.05) ? pick([...approval.snapshots.values()]) : own;
    const by = pick(chance(0.03) ? agents : Object.keys(staff));
    const decision = chance(0.85) ? 'approve' : pick(['reject', 'edit', 'edit']);
    const args = { ...saw, amount: Math.max(1, saw.amount + pick([-100, -20, 20, 70])) };
    ballots.push({ id, by, decision, saw, args });
    return act(vote(principals[by], id, { decision, payloadHash, args }), { id, by, decision });
  }

  /** Looks in the shop's ledger, once no request can still be on its way. */
  function resolveOne({ id }) {
    const outcome = shop.tookEffect(id) ? 'executed' : 'failed';
    return act(resolve(admin, id, { outcome }), { id, status: outcome });
  }

  receive(
    kinds.action,
    ({ data: action }) => {
      if (action.status === 'unknown')
        return later(limits.grantMs + transitMsMax + between(1, 10_000), () => resolveOne(action));
      for (let count = action.votes.length > 0 ? 1 : between(0, 6); count > 0; count--)
        later(between(100, pick([3000, 15_000, 50_000])), () => review(action));
    },
    ({ status }) => status === 'pending' || status === 'unknown',
  );

  async function haltAWhile() {
    const scope = pick([{}, { tool: 'refund' }, { agent: 'bot' }]);
    // Not tried again after an outage, which would place a second halt.
    const reason = hex();
    await approval.commit(halt(admin, { reason, ...scope })).catch(ignoreOutage);
    await sleep(between(1000, 20_000));
    const placed = approval.history.find(({ data }) => data.reason === reason);
    if (placed) await send(resume(admin, placed.data.id));
  }

  async function demoteAWhile() {
    const id = pick([...Object.keys(staff), ...Object.keys(staff), ...agents]);
    const changes = staff[id] && chance(0.7) ? { roles: staff[id].slice(1) } : { disabled: true };
    await send(changePrincipal(admin, tenant, id, changes));
    await sleep(between(2000, 20_000));
    await send(changePrincipal(admin, tenant, id, { roles: staff[id] ?? [], disabled: false }));
  }

  return {
    deeds: { proposals, ballots, acknowledged },
    isIdle: () => busy === 0 && network.inFlight === 0,
    plan(spanMs) {
      const scatter = (count, task) => {
        for (let each = 0; each < count; each++) later(between(0, spanMs), task);
      };
      scatter(50, proposeOne);
      scatter(3, haltAWhile);
      scatter(14, demoteAWhile);
      scatter(7, () => judge.enact(chance(0.4) ? editions[0] : pick(editions)));
    },
  };
}
