import { expect, it } from 'vitest';
import { declarersOf, reviewEmergency } from '../src/emergencies/emergency.rules.ts';
import { admitIdentity, leaveTenant } from '../src/sign-in/identity.rules.ts';
import { addPrincipal, changePrincipal } from '../src/people/principals.rules.ts';
import { setTwoAdmins, withSecondAdmin } from '../src/people/two-admins.rules.ts';
import { scene } from './world.ts';

it('with two admins, a subject that has been unlinked does not come back as a new person', () => {
  const { run, admin } = scene();
  const login = { issuer: 'https://id.example', subject: 'S' };
  run(changePrincipal(admin, 'default', admin.id, { login }));
  run(setTwoAdmins(true));
  expect(
    run(withSecondAdmin(admin, 'id', changePrincipal(admin, 'default', admin.id, { login: null }))),
  ).toMatchObject({ login: null });
  const identity = { login, tenant: 'default', id: 'twin', roles: ['admin'], aliases: [], issuedAt: 0 };
  expect(run(admitIdentity(identity))).toMatchObject({ code: 'name_taken' });
});

function movedAway() {
  const here = scene();
  const login = { issuer: 'https://id.example', subject: 'S' };
  const identity = { login, tenant: 'default', id: 'mover', roles: ['support'], aliases: [], issuedAt: 1 };
  here.run(admitIdentity(identity));
  here.run(leaveTenant({ ...identity, tenant: 'other', issuedAt: 2 }, 'default/mover'));
  return { ...here, back: { ...identity, issuedAt: 3 } };
}

it('someone who is moved back has their account again, and whoever was given its token meanwhile does not', () => {
  const { run, admin, back } = movedAway();
  run(changePrincipal(admin, 'default', 'mover', { tokenHash: 'held' }));
  const account = run(admitIdentity(back));
  expect(account).toMatchObject({ principal: { id: 'mover', roles: ['support'], login: back.login } });
  expect(account.tokenHash).not.toBe('held');
});

it('no older token, namesake or unlinked subject comes back to an account that was left', () => {
  const { run, admin, back } = movedAway();
  expect(run(admitIdentity({ ...back, issuedAt: 1 }))).toMatchObject({ code: 'forbidden' });
  const other = { ...back.login, subject: 'T' };
  expect(run(admitIdentity({ ...back, login: other }))).toMatchObject({ code: 'name_taken' });
  for (const login of [other, null]) run(changePrincipal(admin, 'default', 'mover', { login }));
  expect(run(admitIdentity(back))).toMatchObject({ code: 'name_taken' });
});

const emergency = { roles: ['oncall'], reviewWithinMs: 1000 };
const pair = { rule: 'pair', seats: [['support'], ['finance']], emergency };

it.each([
  ['the seat that it skipped', () => [pair], 'granted'],
  ['a rule that was added since', () => [pair, { rule: 'new', seats: [['legal']], emergency }], 'refused'],
  [
    'a seat that was emptied since',
    ({ run, admin }) => run(changePrincipal(admin, 'default', 'support', { disabled: true })) && [pair],
    'refused',
  ],
])('an emergency approval stands only for what owes a review: %s', (_what, meanwhile, outcome) => {
  const here = scene();
  const oncall = here.run(
    addPrincipal(
      null,
      { id: 'oncall', kind: 'person', roles: ['oncall'], keys: [], tenant: 'default' },
      'hash',
    ),
  );
  const id = here.open({ asks: [pair] });
  here.cast(here.support, id);
  here.cast(oncall, id, { emergency: true, comment: 'now' });
  expect(here.claim(id, { recheck: { asks: meanwhile(here) } })).toMatchObject({ outcome });
});

it('someone whose approval had lapsed before an emergency cannot review it', () => {
  const { run, open, cast, admin, support } = scene();
  const oncall = run(
    addPrincipal(
      null,
      { id: 'oncall', kind: 'person', roles: ['oncall'], keys: [], tenant: 'default' },
      'hash',
    ),
  );
  const id = open({ asks: [pair] });
  cast(support, id);
  run(changePrincipal(admin, 'default', 'support', { disabled: true }));
  const declared = cast(oncall, id, { emergency: true, comment: 'now' });
  run(changePrincipal(admin, 'default', 'support', { disabled: false }));
  expect(run(reviewEmergency(support, id, declarersOf(declared), { decision: 'acknowledge' }))).toMatchObject(
    { code: 'not_a_reviewer' },
  );
});
