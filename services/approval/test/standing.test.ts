import { describe, expect, it } from 'vitest';
import { addPrincipal, changePrincipal } from '../src/people/principals.rules.ts';
import { needs, scene } from './world.ts';

function desk(verdict) {
  const stage = scene();
  const { run, world, admin, cast, claim, action } = stage;
  const id = stage.open(verdict);
  return {
    ...stage,
    id,
    add: (name, ...roles) =>
      run(addPrincipal(null, { id: name, kind: 'person', roles, keys: [], tenant: 'default' }, name)),
    change: (person, changes) => run(changePrincipal(admin, 'default', person.id, changes)),
    approve: (person, ballot) => {
      cast(person, id, { earlier: world.actions.get(id).voters.map((voter) => voter.id), ...ballot });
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
