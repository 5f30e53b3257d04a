import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addPrincipal, changePrincipal } from '../src/people/principals.rules.ts';
import { voteOf } from '../src/reviews/voting.ts';
import { scene } from './world.ts';

const staff = {
  sam: ['support'],
  fay: ['finance'],
  bo: ['support', 'finance'],
  lee: ['legal'],
  liz: ['legal', 'finance'],
  olga: ['oncall'],
  otto: ['oncall', 'support'],
};
const emergency = { roles: ['oncall'], reviewWithinMs: 60_000 };
const rules = {
  pair: ['support', 'finance'],
  twoOfSupport: ['support', 'support'],
  legal: ['legal'],
};

const approves = (by) => ({ by, does: 'approve' });
const declares = (by) => ({ by, does: 'declare' });
const loses = (by, role) => ({ by, does: 'lose', role });
const isDisabled = (by) => ({ by, does: 'be disabled' });

const approvals = Object.keys(staff).map(approves);
const losses = Object.entries(staff).flatMap(([by, roles]) => [
  isDisabled(by),
  ...roles.map((role) => loses(by, role)),
]);

const someRules = fc.subarray(Object.keys(rules), { minLength: 1 });
const inAnyOrder = (steps) => fc.shuffledSubarray(steps, { minLength: steps.length });
const someOf = (votes) =>
  fc
    .tuple(fc.subarray(votes, { minLength: 2 }), fc.subarray(losses, { maxLength: 3 }))
    .chain((steps) => inAnyOrder(steps.flat()));

/** One call that these rules ask about. `take` gives false for a vote that came after the seal. */
function review(names) {
  const { world, run, admin, open, action, claim } = scene();
  const asks = names.map((rule) => ({
    rule,
    seats: rules[rule].map((role) => [role]),
    ...(rule !== 'legal' && { emergency }),
  }));
  const people = {};
  const person = (id) =>
    (people[id] ??= run(
      addPrincipal(null, { id, kind: 'person', roles: staff[id], keys: [], tenant: 'default' }, id),
    ));
  const id = open({ asks });
  const reads = { action: async () => world.actions.get(id) };
  const parts = { reads, known: new Map(), pins: () => undefined };

  return {
    isSealed: () => action(id).status === 'approved',
    isGranted: () => claim(id, { recheck: { asks } }).outcome === 'granted',
    async take({ by, does, role }) {
      const before = person(by);
      if (does === 'approve' || does === 'declare') {
        const ballot = { decision: 'approve', payloadHash: action(id).payloadHash, comment: 'because' };
        const command = await voteOf(parts, before, id, { ...ballot, emergency: does === 'declare' });
        return run(command).code !== 'not_pending';
      }
      const loss = role ? { roles: before.roles.filter((each) => each !== role) } : { disabled: true };
      people[by] = run(changePrincipal(admin, 'default', by, loss));
      return true;
    },
  };
}

/** What the steps come to as a set: each rule's seats go to different voters, by the roles left to them. */
function isEnough(names, steps) {
  const did = (by, does, role) =>
    steps.some((step) => step.by === by && step.does === does && step.role === role);
  const canSeat = ([role, ...others], voters) =>
    !role ||
    voters.some(
      (by) =>
        staff[by].includes(role) &&
        !did(by, 'lose', role) &&
        canSeat(
          others,
          voters.filter((other) => other !== by),
        ),
    );
  const voters = Object.keys(staff).filter((by) => did(by, 'approve') && !did(by, 'be disabled'));
  return names.every((rule) => canSeat(rules[rule], voters));
}

// Emergencies are left out, since one does not stand for a seat that is emptied after it.
test('whether a call is granted depends on who voted before its seal and what they still hold, in any order', async () => {
  const examples = [
    [['pair'], [approves('bo'), loses('bo', 'finance'), approves('fay')]],
    [['pair'], [approves('bo'), approves('fay'), loses('bo', 'finance')]],
  ];
  const property = fc.asyncProperty(someRules, someOf(approvals), async (names, steps) => {
    const call = review(names);
    const inTime = [];
    for (const step of steps) if (await call.take(step)) inTime.push(step);
    expect(call.isGranted()).toBe(isEnough(names, inTime));
  });
  await fc.assert(property, { seed: 1, numRuns: 200, examples });
});

test('an action is never sealed on votes that its claim would at once refuse', async () => {
  const examples = [
    [
      ['pair', 'legal'],
      [approves('sam'), declares('olga'), isDisabled('sam'), approves('lee')],
    ],
  ];
  const votes = [...approvals, declares('olga'), declares('otto')];
  const property = fc.asyncProperty(someRules, someOf(votes), async (names, steps) => {
    const call = review(names);
    for (const step of steps) {
      await call.take(step);
      if (!call.isSealed()) continue;
      expect(call.isGranted()).toBe(true);
      break;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200, examples });
});
