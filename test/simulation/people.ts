import { kinds, limits, voteChallenge } from '@secondkey/protocol';
import { declarersOf, reviewEmergency } from '../../services/approval/src/emergencies/emergency.rules.ts';
import { enrol } from '../../services/approval/src/people/passkeys.rules.ts';
import { asCaller, callerOf } from '../../services/approval/src/people/caller.rules.ts';
import { cancel, resolve } from '../../services/approval/src/actions/close.rules.ts';
import { halt, resume } from '../../services/approval/src/halts/halts.rules.ts';
import { addPrincipal } from '../../services/approval/src/people/principals.rules.ts';
import { proposeJudged } from '../../services/approval/src/actions/direct.rules.ts';
import { propose } from '../../services/approval/src/actions/propose.rules.ts';
import { Refused } from '../../services/approval/src/core/refusal.rules.ts';
import { revoke } from '../../services/approval/src/remembered/remembered.rules.ts';
import { createAdmins } from './admins.ts';
import { between, chance, hex, pick, sleep } from './clock.ts';
import { ignoreOutage, insist } from './network.ts';
import { editions, terms } from './policy.ts';
import { createScenes, isStaged } from './scenes.ts';
import { transitMsMax } from './shop.ts';
import { admins, agents, devices, staff, tenant } from './staff.ts';

/** Too large for a copy to keep in memory. */
const bulk = 'x'.repeat(40_000);
const atCap = (backlog) => (backlog > 0 ? new Refused('too_many_pending', 'One at a time.') : undefined);

/** Agents, reviewers and admins. Gives what each of them asked for, and what they were told was done. */
export async function startPeople(stage, approval, judge, shop) {
  const { network, spawn, reached, receive } = stage;
  const principals = {};
  const proposals = new Map();
  const ballots = [];
  const acknowledged = [];
  const denied = [];
  let busy = 0;
  let overdue = 0;

  const send = (command) => insist(() => approval.commit(command));
  const add = async (id, kind, roles) => {
    principals[id] = await send(addPrincipal(null, { id, kind, roles, keys: [], tenant }, id));
  };
  for (const [id, roles] of Object.entries(staff)) {
    await add(id, 'person', roles);
    await send(enrol(principals[id], devices[id].passkey));
  }
  for (const id of admins) await add(id, 'person', ['admin']);
  for (const id of [
    ...agents,
    ...['capped', 'steady', 'scene', 'held', 'desk', 'night', 'owned'].map((name) => `${name}-bot`),
  ])
    await add(id, 'agent', []);
  const { admin } = principals;

  function later(ms, task) {
    busy++;
    spawn(() =>
      sleep(ms)
        .then(() => task())
        .then(() => busy--),
    );
  }

  /** As the edge does: identifies the caller, waits for the body, and commits. */
  async function sendAs(id, commandOf, bodyMs = chance(0.1) ? between(1, 5000) : 0) {
    const caller = callerOf(approval.account(`${tenant}/${id}`));
    await sleep(bodyMs);
    return insist(async () => approval.commit(asCaller(caller, await commandOf(caller.principal))));
  }
  const { covers, change, outstay, demoteAWhile, cover, requireTwoAWhile, unpinAWhile } = createAdmins(
    stage,
    send,
    sendAs,
  );

  async function act(by, commandOf, deed, bodyMs) {
    const known = approval.snapshots.get(deed.id);
    // An owned agent's call is hidden from the staff whom it does not concern.
    const existed = Boolean(known) && !(known.owner && deed.decision);
    const answer = await sendAs(by, commandOf, bodyMs);
    if (!(answer instanceof Refused)) return void acknowledged.push(deed);
    reached.add(`refused: ${answer.code}`);
    denied.push({ id: deed.id, code: answer.code, existed });
  }

  /** Half of the agents wait, and so have their call judged before it is stored. */
  async function proposal(me, id, call) {
    const verdict = chance(0.5) && (await approval.judgeDirectly(me, id, call));
    return verdict
      ? proposeJudged(me, id, propose(me, id, call, { judged: verdict }), verdict)
      : propose(me, id, call);
  }

  async function submit(agent, call) {
    const id = `act_${hex()}`;
    proposals.set(id, call);
    await act(agent, (me) => proposal(me, id, call), { id });
    return id;
  }

  async function proposeOne() {
    const [id, agent] = [`act_${hex()}`, pick(agents)];
    const tool = chance(0.65) ? 'refund' : 'credit';
    const args = { order: `o${between(1, 6)}`, amount: pick([10, 30, 40, 50, 90, 110, 160, 200]) };
    const call = { tool, args, context: chance(0.3) ? { onBehalfOf: pick(Object.keys(staff)) } : {} };
    proposals.set(id, structuredClone(call));
    await act(agent, (me) => proposal(me, id, call), { id });
    // After a refusal, other arguments would be a first proposal and no repeat.
    if (chance(0.2) && approval.snapshots.has(id)) {
      const again = chance(0.5) ? call : { ...call, args: { ...args, amount: 5 } };
      later(between(0, 5000), () => act(agent, (me) => propose(me, id, again), { id, args: again.args }));
    }
    if (chance(0.1))
      later(between(0, 8000), () => act(agent, (me) => cancel(me, id), { id, status: 'cancelled' }));
  }

  /** Bursts of like calls in one session, now and then by another agent, while approvals of them are revoked. */
  async function giveCoupons() {
    const runId = hex();
    const isBranded = chance(0.6);
    async function give() {
      const context = { runId, ...(chance(0.15) && { onBehalfOf: pick(Object.keys(staff)) }) };
      const brands = pick([['a'], ['a'], ['b'], ['b'], ['a', 'b'], ['b', 'a', 'b'], ['a', 'c'], ['a', '']]);
      const call = {
        tool: 'coupon',
        args: { order: 'o1', amount: 5, ...(isBranded && { brands }) },
        context,
      };
      await submit(chance(0.9) ? 'bot' : 'other-bot', call);
    }
    for (const count of [1, 4, 2, 2]) {
      const halted = chance(0.4) && haltAWhile({ tool: 'coupon' }, 4000);
      await Promise.all(Array.from({ length: count }, give));
      if (halted) await sleep(2500);
      const given = approval.history.flatMap(({ claims }) => claims.remembers ?? []).at(-1);
      if (given && chance(halted ? 0.8 : 0.2)) await send(revoke(admin, given.id));
      await Promise.all([halted, sleep(between(3000, 20_000))]);
    }
  }

  /** Two brands are each approved and remembered, and then a call names both. */
  async function joinBrands() {
    const context = { runId: hex() };
    for (const brands of [['a'], ['b'], ['a', 'b']]) {
      const id = await submit('bot', { tool: 'coupon', args: { order: 'o1', amount: 5, brands }, context });
      await sleep(1000);
      const action = approval.snapshots.get(id);
      if (action?.status === 'pending') await cast('sue', action, { decision: 'approve', remember: true });
    }
  }

  /** An agent at its cap repeats a large call, just as a reviewer looks at it and something else is written. */
  async function repeatAtCap() {
    const id = `act_${hex()}`;
    const call = { tool: 'refund', args: { order: `o${between(1, 6)}`, amount: 110, bulk }, context: {} };
    proposals.set(id, call);
    const repeat = () => act('capped-bot', (me) => propose(me, id, call, { overLimit: atCap }), { id }, 0);
    await repeat();
    for (let count = 0; count < 4; count++) {
      await sleep(between(100, 1500));
      const action = approval.snapshots.get(id);
      await Promise.all([repeat(), action && review(action), change('guest', {})]);
    }
  }

  function cast(by, { id, payloadHash, args: saw, tool }, { args, ...ballot }) {
    const { decision, remember: remembers, emergency } = ballot;
    const device = tool === 'payout' && chance(0.85) ? devices[by] : undefined;
    const assertion = device?.assert(voteChallenge({ id, payloadHash }, decision, emergency));
    ballots.push({ id, by, decision, saw, args, remembers, isSigned: Boolean(device) });
    return act(by, (me) => approval.voteOf(me, id, { ...ballot, payloadHash, args, assertion }), {
      id,
      by,
      decision,
    });
  }

  /** Votes from a snapshot that may be long out of date, and now and then on another action's payload. */
  function review(action) {
    const calls = [...approval.snapshots.values()].filter(({ runBy }) => runBy === 'executor');
    const { payloadHash, args: saw } = chance(0.05) ? pick([action, ...calls]) : action;
    const by = pick(chance(0.03) ? agents : Object.keys(staff));
    const decision = chance(0.85) ? 'approve' : pick(['reject', 'edit', 'edit']);
    const args = { ...saw, amount: Math.max(1, saw.amount + pick([-100, -20, 20, 70])) };
    const remember = decision === 'approve' && chance(action.tool === 'coupon' ? 0.8 : 0.03);
    return cast(by, { ...action, payloadHash, args: saw }, { decision, args, remember });
  }

  /** The asker or a deputy may try first. A change waits for a day, so the chief sees that it is decided. */
  async function second(action) {
    await cast(pick(['admin', 'deputy', 'sam']), action, { decision: 'approve' });
    if (approval.snapshots.get(action.id).status === 'pending')
      await cast('chief', action, { decision: chance(0.75) ? 'approve' : 'reject' });
  }

  /** A step-up call, on which people vote in turn, some as cover or in an emergency, while one of them loses something. */
  async function payOut(debtor) {
    const context = chance(0.15) ? { onBehalfOf: pick(Object.keys(staff)) } : {};
    const call = { tool: 'payout', args: { order: 'o1', amount: pick([100, 200]) }, context };
    const id = await submit(pick(agents), call);
    const [support, finance] = [pick(['sam', 'sam', 'bo', 'sue']), pick(['fay', 'guest', 'guest', 'bo'])];
    if (finance === 'guest') await cover('guest', 'finance', between(3000, 15_000));

    const approve = (by, emergency) => () =>
      cast(by, approval.snapshots.get(id), { decision: 'approve', emergency, comment: 'it cannot wait' });
    const steps = [approve(support)];
    for (const step of [
      (debtor || chance(0.6)) && approve(debtor ?? pick(['olga', 'olga', 'fay', 'sam']), true),
      chance(0.7) && approve(finance),
      call.args.amount > terms.large && approve('max'),
      chance(0.5) &&
        (() => later(0, () => pick([demoteAWhile, unpinAWhile])(pick([support, finance, 'olga'])))),
    ])
      if (step) steps.splice(between(0, steps.length), 0, step);
    for (const step of approval.snapshots.has(id) ? steps : []) await sleep(between(300, 3000)).then(step);
  }

  /** Some come late, and some are by people who approved the call or hold no seat in it. */
  async function reviewAfterwards(id) {
    const [by, decision] = [pick(['sam', 'sue', 'fay', 'bo', 'bo', 'olga']), pick(['acknowledge', 'flag'])];
    const declarers = declarersOf(await approval.reads.action(id));
    const answer = await sendAs(by, (me) => reviewEmergency(me, id, declarers, { decision }));
    if (answer instanceof Refused) reached.add(`review refused: ${answer.code}`);
  }

  receive(
    kinds.emergency,
    ({ statement: { subject, claims } }) => {
      if (isStaged(approval.snapshots.get(subject))) return;
      if (claims.event === 'overdue' && overdue++ < 3) later(0, () => payOut(claims.by));
      for (let count = 0; count < 3; count++)
        later(between(100, terms.reviewWithinMs * 1.5), () => reviewAfterwards(subject));
    },
    ({ event }) => event === 'declared' || event === 'overdue',
  );

  /** Looks in the shop's ledger, once no request can still be on its way. */
  function resolveOne({ id }) {
    const outcome = shop.tookEffect(id) ? 'executed' : 'failed';
    return act('admin', (me) => resolve(me, id, { outcome }), { id, status: outcome });
  }

  receive(
    kinds.action,
    ({ data: action }) => {
      if (action.status === 'unknown')
        return later(limits.grantMs + transitMsMax + between(1, 10_000), () => resolveOne(action));
      if (action.runBy === 'approval') return later(between(100, 3000), () => second(action));
      if (isStaged(action) || (action.tool === 'payout' && chance(0.7))) return;
      for (let count = action.votes.length > 0 ? 1 : between(0, 6); count > 0; count--)
        later(between(100, pick([3000, 15_000, 50_000])), () => review(action));
    },
    ({ status }) => status === 'pending' || status === 'unknown',
  );

  async function haltAWhile(
    scope = pick([{}, { tool: 'refund' }, { agent: 'bot' }]),
    ms = between(1000, 20_000),
  ) {
    // Not tried again after an outage, which would place a second halt.
    const reason = hex();
    await approval.commit(halt(admin, { reason, ...scope })).catch(ignoreOutage);
    await sleep(ms);
    const placed = approval.history.find(({ data }) => data.reason === reason);
    if (placed) await send(resume(admin, placed.data.id));
  }

  /** An agent keeps to its limit during a halt that outlasts the limit's window. */
  async function pileUp() {
    const halted = haltAWhile({ agent: 'steady-bot' }, terms.creditWindowMs + 5000);
    for (const ms of [500, terms.creditWindowMs + 1000]) {
      await sleep(ms);
      await submit('steady-bot', {
        tool: 'credit',
        args: { order: 'o1', amount: terms.creditMax },
        context: {},
      });
    }
    await halted;
  }

  return {
    deeds: { proposals, ballots, acknowledged, denied, covers },
    isIdle: () => busy === 0 && network.inFlight === 0,
    plan(spanMs) {
      const scatter = (count, task) => {
        for (let each = 0; each < count; each++) later(between(0, spanMs), task);
      };
      const scenes = createScenes(approval, judge, {
        submit,
        act,
        cast,
        haltAWhile,
        demoteAWhile,
        cover,
        change,
      });
      for (const scene of scenes.inStorm) later(between(0, spanMs / 2), scene);
      for (const scene of [...scenes.inCalm, joinBrands]) later(spanMs + 20_000, scene);
      scatter(24, proposeOne);
      scatter(2, giveCoupons);
      scatter(1, joinBrands);
      scatter(1, pileUp);
      scatter(1, repeatAtCap);
      scatter(1, () => Promise.all([repeatAtCap(), repeatAtCap()]));
      scatter(2, outstay);
      scatter(3, haltAWhile);
      scatter(10, demoteAWhile);
      scatter(5, payOut);
      scatter(2, cover);
      scatter(1, requireTwoAWhile);
      scatter(7, () => judge.enact(chance(0.4) ? editions[0] : pick(editions)));
    },
  };
}
