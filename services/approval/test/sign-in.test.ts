import { expect, it } from 'vitest';
import { admitIdentity } from '../src/sign-in/identity.rules.ts';
import { changePrincipal } from '../src/people/principals.rules.ts';
import { propose } from '../src/actions/propose.rules.ts';
import { faultOfAccessToken, identityIn } from '../src/sign-in/claims.ts';
import { readSettings } from '../src/sign-in/settings.ts';
import { scene } from './world.ts';

const issuer = 'https://id.example.com/';
const read = (claims, env) =>
  identityIn(
    claims,
    readSettings({ SECONDKEY_OIDC_ISSUER: issuer, SECONDKEY_OIDC_CLIENT_ID: 'gate', ...env }).oidc,
  );

it("knows a person of Entra's by one subject in every application, or not at all", () => {
  const [first, second] = ['a', 'b'].map((sub) => ({ sub, oid: 'object', tid: 'directory' }));
  expect(() => read(first)).toThrow('must be oid');
  const settings = { SECONDKEY_OIDC_SUBJECT_CLAIM: 'oid' };
  expect(read(first, settings).login).toEqual(read(second, settings).login);
});

it.each([
  { sub: 'app', oid: 'app' },
  { sub: 'app@clients', client_id: 'app' },
  { sub: 'app', client_id: 'app' },
])('knows %j for a program', (claims) => expect(faultOfAccessToken(claims)).toContain('program'));

it('does not add a newcomer who has no role', () => {
  expect(scene().run(admitIdentity(read({ sub: 'stranger' })))).toMatchObject({ code: 'forbidden' });
});

it('does not let an older token bring back a role that an admin took', () => {
  const { run, admin, world } = scene();
  const identity = read({ sub: 'lead', roles: ['finance'], iat: world.now / 1000 - 1 });
  run(admitIdentity(identity));
  run(changePrincipal(admin, 'default', 'lead', { roles: [] }));
  expect(run(admitIdentity(identity)).principal.roles).toEqual([]);
});

it('bars a person whom the agent names by their linked subject', () => {
  const { run, admin, agent, support, judge, cast } = scene();
  run(changePrincipal(admin, 'default', support.id, { login: { issuer, subject: '00uAbc' } }));
  run(propose(agent, 'act_1', { tool: 'refund', args: {}, context: { onBehalfOf: '00uAbc' } }));
  judge('act_1');
  expect(cast(support, 'act_1')).toMatchObject({ code: 'conflict_of_interest' });
});
