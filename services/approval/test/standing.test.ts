import { editId } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { declarersOf, reviewEmergency } from '../src/emergencies/emergency.rules.ts';
import { adoptEmergencyReview } from '../src/restore/catch-up.rules.ts';
import { addPrincipal, changePrincipal } from '../src/people/principals.rules.ts';
import { unlessLapsed } from '../src/reviews/review.rules.ts';
import { minute, needs, scene } from './world.ts';

function desk(verdict) {
  const stage = scene();
  const { run, admin, cast, claim, action } = stage;
  const id = stage.open(verdict);
  return {
    ...stage,
    id,
    add: (name, ...roles) =>
      run(addPrincipal(null, { id: name, kind: 'person', roles, keys: [], tenant: 'default' }, name)),
    change: (person, changes) => run(changePrincipal(admin, 'default', person.id, changes)),
    approve: (person, ballot) => {
      cast(person, id, ballot);
      return action(id).status;
    },
    outcome: (recheck = verdict) => claim(id, { recheck }).outcome,
  };
}

describe('a voter who loses one of two roles', () => {
  it.each(['before', 'after'])('keeps their vote with the other, %s the second vote', (when) => {
    const { add, approve, change, finance, outcome } = desk(needs('support', 'finance'));
    const ann = add('ann', 'support', 'finance');
    approve(ann);
    if (when === 'before') change(ann, { roles: ['support'] });
    expect(approve(finance)).toBe('approved');
    if (when === 'after') change(ann, { roles: ['support'] });
    expect(outcome()).toBe('granted');
  });

  it('does not fill the seat of the lost role, until they have it back and vote again', () => {
    const { add, approve, change, support } = desk(needs('support', 'finance'));
    const ann = add('ann', 'support', 'finance');
    approve(ann);
    change(ann, { roles: ['support'] });
    expect(approve(support)).toBe('pending');
    change(ann, { roles: ['support', 'finance'] });
    expect(approve(ann)).toBe('approved');
  });
});

it.each([
  [{}, 'approved'],
  [{ disabled: true }, 'pending'],
  [{ roles: ['finance'] }, 'pending'],
])('an edit approves only while its editor could: after %j it is %s', (changes, status) => {
  const { id, cast, support, change, judge, action } = desk(needs('support'));
  cast(support, id, { decision: 'edit', args: { amount: 1 } });
  change(support, changes);
  judge(editId(id), { editorMayApprove: true });
  expect(action(editId(id)).status).toBe(status);
});

it('a removed passkey takes its whole vote with it, before the seal and after', () => {
  const asks = [
    { rule: 'large', seats: [['finance']] },
    { rule: 'any', seats: [['support']] },
  ];
  const { world, id, approve, support, finance, outcome } = desk({ verdict: 'ask', asks });
  approve(support);
  approve(finance);
  // As if `large` asked for step-up, both had signed, and only finance still had the passkey.
  const { action, seal, ...state } = world.actions.get(id);
  const stepUp = { ...action, asks: [{ ...asks[0], stepUp: true }, asks[1]] };
  const voters = seal.voters.map((voter) => ({ ...voter, passkey: voter.id }));
  world.actions.set(id, { ...state, action: stepUp, seal: { ...seal, voters } });
  const account = world.accounts.get('default/finance');
  world.accounts.set('default/finance', {
    ...account,
    principal: { ...finance, passkeys: [{ id: 'finance' }] },
  });

  expect(unlessLapsed(voters[0], world.accounts.get('default/support'), stepUp, world.now)).toBeUndefined();
  expect(outcome()).toBe('refused');
});

describe('an emergency vote', () => {
  const emergency = { roles: ['oncall'], reviewWithinMs: 3_600_000 };
  const asks = [
    { rule: 'large', seats: [['support'], ['finance']], emergency },
    { rule: 'contract', seats: [['legal']] },
  ];

  function declared() {
    const stage = desk({ verdict: 'ask', asks });
    stage.approve(stage.support);
    stage.approve(stage.add('otto', 'oncall'), { emergency: true, comment: 'The shop is down' });
    return { ...stage, legal: stage.add('lea', 'legal') };
  }

  /** As the second release stored it. */
  function withoutSkips({ world, id }) {
    const state = world.actions.get(id);
    const strip = (voters) => voters.map((voter) => ({ ...voter, skips: undefined }));
    const seal = state.seal && { ...state.seal, voters: strip(state.seal.voters) };
    world.actions.set(id, { ...state, voters: strip(state.voters), seal, skipped: ['large'] });
  }

  it.each([
    ['owed', false],
    ['flagged', true],
  ])('that is cast again continues a debt that is %s', (_state, isFlagged) => {
    const { world, id, run, approve, change, finance, legal } = declared();
    const otto = world.accounts.get('default/otto').principal;
    if (isFlagged)
      run(reviewEmergency(finance, id, declarersOf(world.actions.get(id)), { decision: 'flag' }));
    const [first] = world.emergencies.get('default/otto');
    change(otto, { roles: [] });
    expect(approve(legal)).toBe('pending');
    change(otto, { roles: ['oncall'] });
    world.now += minute;
    expect(approve(otto, { emergency: true, comment: 'Still down' })).toBe('approved');
    expect(world.emergencies.get('default/otto')).toEqual([
      {
        ...first,
        voters: ['support', 'lea', 'otto'],
        revision: first.revision + 1,
        ...(isFlagged && { dueAt: expect.any(String) }),
      },
    ]);
  });

  it('has its review back after a restore, once, and without words that were erased', () => {
    const { world, id, run, finance } = declared();
    const backedUp = world.actions.get(id);
    const [logged] = run(
      reviewEmergency(finance, id, declarersOf(backedUp), { decision: 'flag', comment: 'No' }),
    );
    const kept = () => world.actions.get(id).emergencyReviews;
    const review = { by: 'finance', at: logged.reviews[0].at, flagged: true, comment: 'No' };

    for (const restored of [world.actions.get(id), backedUp]) {
      world.actions.set(id, restored);
      run(adoptEmergencyReview(logged, 'No'));
      expect(kept()).toEqual([review]);
    }
    world.actions.set(id, { ...backedUp, action: { ...backedUp.action, erasedAt: review.at } });
    run(adoptEmergencyReview(logged, 'No'));
    expect(kept()).toEqual([{ ...review, comment: null }]);
  });

  it('names the seats that it skips', () => {
    const { claimsOf, id } = declared();
    expect(claimsOf(id).at(-1).vote.skips).toEqual([{ rule: 'large', roles: ['finance'] }]);
  });

  it.each([
    ['today', () => {}],
    ['by the second release', withoutSkips],
  ])('stored %s leaves a seat that has since been emptied to a new vote', (_when, store) => {
    const stage = declared();
    const { add, approve, change, support, legal, outcome } = stage;
    store(stage);
    change(support, { disabled: true });
    expect(approve(legal)).toBe('pending');
    expect(approve(add('sam', 'support'))).toBe('approved');
    expect(outcome()).toBe('granted');
  });

  it.each([
    [false, 'granted'],
    [true, 'refused'],
  ])('that the second release sealed skips no more at its claim (disabled: %s)', (disabled, expected) => {
    const stage = declared();
    stage.approve(stage.legal);
    withoutSkips(stage);
    stage.change(stage.support, { disabled });
    expect(stage.outcome()).toBe(expected);
  });
});
