// Orders of events that chance alone would seldom bring.
import { cancel } from '../../services/approval/src/actions/close.rules.ts';
import { between, chance, hex, pick, sleep } from './clock.ts';
import { editions, terms } from './policy.ts';
import { emailOf } from './shop.ts';

/** Passing reviewers leave a scene's own order to it. */
export const isStaged = ({ args }) => args.order?.startsWith('staged');
const stagedOrder = () => `staged-${hex()}`;

export function createScenes({ snapshots }, judge, deeds) {
  const { submit, act, cast, haltAWhile, demoteAWhile, cover, change } = deeds;

  /** The action that stands for a call, once it has one of these statuses or has ended. */
  async function reach(id, ...statuses) {
    for (let action; (action = snapshots.get(id)); await sleep(250)) {
      if (action.supersededBy) id = action.supersededBy;
      else if (action.final || statuses.includes(action.status)) return action;
    }
    return undefined;
  }

  /** Sees a call to its end, and approves it whenever it asks. */
  async function seeThrough(id) {
    let action = await reach(id, 'pending');
    for (let votes = 0; action?.status === 'pending' && votes < 3; votes++) {
      await cast(pick(['sam', 'sue', 'bo']), action, { decision: 'approve' });
      action = await reach(id, 'pending');
    }
  }

  /** Other refunds of its order come between a refund's verdict and each of its approvals. */
  async function overtake(...amounts) {
    const refund = (amount) => submit('scene-bot', { tool: 'refund', args: { order, amount }, context: {} });
    const order = stagedOrder();
    const id = await refund(110);
    for (const amount of amounts) {
      const action = await reach(id, 'pending');
      if (action?.status !== 'pending') return;
      await seeThrough(await refund(amount));
      const edit = { decision: 'edit', args: { order, amount: action.args.amount - 10 } };
      await cast('sue', action, amounts.length === 1 && chance(0.3) ? edit : { decision: 'approve' });
      await reach(action.id, 'pending', 'executing');
    }
    await seeThrough(id);
  }

  /** A refund is approved during a halt, and something changes before it is claimed. */
  async function holdUp(change) {
    const call = { tool: 'refund', args: { order: stagedOrder(), amount: 130 }, context: {} };
    judge.enact(editions[0]);
    const action = await reach(await submit('held-bot', call), 'pending');
    if (action?.status !== 'pending') return;
    const halted = haltAWhile({ agent: 'held-bot' }, 2000);
    await cast('sam', action, { decision: 'approve' });
    await Promise.all([halted, change(action.id)]);
    await reach(action.id, 'pending', 'executing');
  }

  const withdraw = (id, bodyMs) =>
    act('held-bot', (me) => cancel(me, id), { id, status: 'cancelled' }, bodyMs);

  const changes = [
    () => judge.enact(editions[1]),
    () => judge.enact(editions[2]),
    () => demoteAWhile('sam'),
    withdraw,
    (id) => Promise.all([withdraw(id, 1000), demoteAWhile('held-bot')]),
  ];

  /** One run reads a ticket and a record and sends mail, in any order, and not always one call after another. */
  async function workTicket() {
    const [agent, runId] = [pick(['desk-bot', 'night-bot']), hex()];
    const call = (tool, args) => () => {
      const context = agent === 'night-bot' && chance(0.4) ? {} : { runId };
      return submit(agent, { tool, args: { order: 'o1', amount: 5, ...args }, context });
    };
    const mail = (customer) => call('mail', { to: emailOf(customer) });
    const steps = [call('lookup', { customer: 'pat' }), mail('pat')];
    for (const step of [call('ticket'), mail(pick(['pat', 'kim']))])
      steps.splice(between(0, steps.length), 0, step);
    for (const step of steps) {
      const id = await step();
      if (chance(0.7)) await reach(id, 'pending', 'unknown');
    }
  }

  function newRun(order = 'o1') {
    const context = { runId: hex() };
    return (tool, args) => submit('scene-bot', { tool, args: { order, amount: 5, ...args }, context });
  }

  /** A mail is allowed, and its run reads a ticket before it can be sent. */
  async function readMeanwhile() {
    const call = newRun();
    await reach(await call('lookup', { customer: 'pat' }), 'unknown');
    const halted = haltAWhile({ tool: 'mail', agent: 'scene-bot' }, 6000);
    await reach(await call('mail', { to: emailOf('pat') }), 'approved', 'pending');
    await Promise.all([call('ticket'), halted]);
  }

  /** A mail goes to a known address, and one to a stranger on the word of someone who is covering. */
  async function mailBoth() {
    const call = newRun(stagedOrder());
    await reach(await call('lookup', { customer: 'pat' }));
    await call('mail', { to: emailOf('pat') });
    await cover('guest', 'finance', 15_000);
    const action = await reach(await call('mail', { to: emailOf('kim') }), 'pending');
    if (action) await cast('guest', action, { decision: 'approve' });
  }

  async function useUp() {
    const call = newRun(stagedOrder());
    const action = await reach(await call('coupon'), 'pending');
    if (action) await cast('sue', action, { decision: 'approve', remember: true });
    await Promise.all(Array.from({ length: terms.rememberMax }, () => call('coupon')));
  }

  /** A ticket is read with no run, and counts against a run that has read only a record. */
  async function readUnnamed() {
    const args = { order: stagedOrder(), amount: 5 };
    const call = (tool, more, context) => submit('night-bot', { tool, args: { ...args, ...more }, context });
    const context = { runId: hex() };
    await reach(await call('ticket', {}, {}));
    await reach(await call('lookup', { customer: 'pat' }, context));
    await seeThrough(await call('mail', { to: emailOf('pat') }, context));
  }

  /** On-call declares an emergency, and another once the review of the first is late. */
  async function declareTwice() {
    const call = newRun(stagedOrder());
    for (const ms of [0, terms.reviewWithinMs]) {
      await sleep(ms);
      const action = await reach(await call('payout'), 'pending');
      if (action)
        await cast('olga', action, { decision: 'approve', emergency: true, comment: 'it cannot wait' });
    }
  }

  /** Reviewers who own an agent try to approve its calls, while it passes from one to another. */
  async function changeHands() {
    const ask = async () =>
      reach(
        await submit('owned-bot', { tool: 'coupon', args: { order: stagedOrder(), amount: 5 }, context: {} }),
        'pending',
      );
    async function approve(action, ...people) {
      for (const by of action ? people : []) await cast(by, action, { decision: 'approve' });
    }
    await change('owned-bot', { owner: 'sue' });
    const first = await ask();
    await approve(first, 'sue', 'bo');
    await reach(first?.id);

    const [approved, waiting] = [await ask(), await ask()];
    const halted = haltAWhile({ agent: 'owned-bot' }, 6000);
    await approve(approved, 'bo');
    await change('owned-bot', { owner: 'bo' });
    await Promise.all([halted, approve(waiting, 'bo', 'sue')]);
  }

  const beyond = terms.slack + 10;
  return {
    inStorm: [
      () => overtake(pick([terms.slack, beyond])),
      async () => {
        for (const change of changes) await holdUp(change);
      },
      workTicket,
      workTicket,
      readMeanwhile,
    ],
    // These have so many steps that a storm would nearly always cut them short.
    inCalm: [
      () => overtake(terms.slack),
      () => overtake(beyond),
      () => overtake(beyond, beyond, beyond, beyond),
      mailBoth,
      useUp,
      readUnnamed,
      declareTwice,
      changeHands,
    ],
  };
}
