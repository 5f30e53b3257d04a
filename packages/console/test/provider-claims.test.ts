import { expect, test } from 'vitest';
import { unique } from '../../../test/support/index.ts';
import { useGateWithProvider } from './support/provider.ts';
import { originOf, Visitor } from './support/session.ts';

const { gate, provider } = useGateWithProvider({
  SECONDKEY_OIDC_TENANT_CLAIM: 'org',
  SECONDKEY_OIDC_ROLE_MAP: JSON.stringify({
    'Support Team': 'support',
    '/acme/money': ['finance', 'support'],
  }),
});

const isBack = (url) => url.origin === originOf(gate) && !url.pathname.startsWith('/auth/');

async function signIn(account) {
  provider.expect(account);
  const visitor = new Visitor(originOf(gate));
  const { pathname, search } = await visitor.follow('/auth/oidc?next=/history', isBack);
  return { visitor, landed: pathname + search };
}

const rolesIn = async (tenant) =>
  (await gate.root.send('GET', `/v1/principals?tenant=${tenant}`)).body.items.map(({ roles }) => roles);
const someone = (groups) => ({ sub: unique('subject'), org: unique('org'), groups });

test('only mapped groups give roles', async () => {
  const person = someone(['Everyone', 'Support Team', '/acme/money', 'admin', 'constructor']);
  expect((await signIn(person)).landed).toBe('/history');
  expect(await rolesIn(person.org)).toEqual([['support', 'finance']]);
  expect((await signIn(someone(['Everyone']))).landed).toBe('/sign-in?error=forbidden&next=%2Fhistory');
});

test('a missing claim takes no role away, and an empty one ends every session', async () => {
  const person = someone(['Support Team']);
  const { visitor } = await signIn(person);
  expect((await signIn({ ...person, groups: undefined })).landed).toContain('error=no_roles_claim');
  expect(await rolesIn(person.org)).toEqual([['support']]);
  expect((await signIn({ ...person, groups: [] })).landed).toContain('error=forbidden');
  expect(await visitor.isSignedIn()).toBe(false);
});

test('someone who is moved to another tenant keeps nothing of the old one', async () => {
  const person = someone(['Support Team']);
  const { visitor } = await signIn(person);
  const moved = { ...person, org: unique('org'), groups: ['/acme/money'] };
  expect((await signIn(moved)).landed).toBe('/history');
  expect([await rolesIn(person.org), await rolesIn(moved.org)]).toEqual([[[]], [['finance', 'support']]]);
  expect(await visitor.isSignedIn()).toBe(false);
});

test('two tabs can be on their way at once', async () => {
  provider.expect(someone(['Support Team']));
  const visitor = new Visitor(originOf(gate));
  const away = [];
  for (const next of ['/history', '/account'])
    away.push(await visitor.follow(`/auth/oidc?next=${next}`, ({ origin }) => origin === provider.issuer));
  for (const [index, next] of ['/history', '/account'].entries())
    expect((await visitor.follow(away[index].href, isBack)).pathname).toBe(next);
});
