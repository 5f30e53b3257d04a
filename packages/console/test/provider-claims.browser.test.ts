import { expect, it } from 'vitest';
import { ok, unique } from '../../../test/support/index.ts';
import { announces, button, field, heading, link, shows, useBrowser } from './support/browser.ts';
import { useGateWithProvider } from './support/provider.ts';
import { originOf } from './support/session.ts';

const { gate, provider } = useGateWithProvider({
  SECONDKEY_OIDC_TENANT_CLAIM: 'org',
  SECONDKEY_OIDC_ROLE_MAP: '{"Support Team": "support"}',
});
const { newPage, open } = useBrowser(() => [originOf(gate), provider.issuer]);

async function signIn(account, path = '/') {
  provider.expect(account);
  const page = await newPage();
  await page.goto(originOf(gate) + path);
  const back = page.waitForResponse('**/auth/oidc/callback*');
  await link(page, 'Sign in with single sign-on').click();
  await back;
  await page.getByRole('main').waitFor();
  return page;
}

const memberOf = (org) => ({ sub: unique('subject'), org, groups: ['Everyone', 'Support Team'] });

it("someone who is moved to another tenant no longer sees the old one's call, until they are moved back", async () => {
  const { tenant, agent } = await gate.team();
  const path = `/actions/${(await agent.refund(gate.shop.addOrder(), 42)).id}`;
  const person = memberOf(tenant);
  const before = await signIn(person, path);
  await button(before, 'Approve').waitFor();
  await shows(await signIn({ ...person, org: unique('org') }, path), 'There is no such action');
  await link(before, 'Sign in with single sign-on').waitFor({ timeout: 20_000 });
  await button(await signIn(person, path), 'Approve').waitFor();
});

it.each([
  [undefined, /did not say which groups/],
  [['Everyone'], /You have no role here/],
])('with the groups %j, the page says why and keeps the link', async (groups, words) => {
  const page = await signIn({ ...memberOf(unique('org')), groups }, '/history');
  await announces(page, words);
  expect(await link(page, 'Use another account').getAttribute('href')).toContain('next=%2Fhistory');
});

it('an admin links the subject that a refused sign-in shows', async () => {
  const { tenant, admin } = await gate.team();
  const person = { ...memberOf(tenant), email: 'lead@example.com' };
  await ok(admin.send('POST', '/v1/principals', { id: person.email, kind: 'person' }));
  await announces(await signIn(person), new RegExp(`They need your subject: ${person.sub}`));

  const page = await open(admin, admin, '/operations/principals');
  await button(page, `Manage ${person.email}`).click();
  await field(page, 'Subject').fill(person.sub);
  await button(page, 'Save').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await shows(await signIn(person, '/account'), person.email);
});

it('two tabs sign on at once, each to its own page', async () => {
  provider.expect(memberOf(unique('org')));
  const first = await newPage();
  const tabs = [
    { tab: first, next: '/history', title: 'History' },
    { tab: await first.context().newPage(), next: '/spot-checks', title: 'Spot checks' },
  ];
  const away = [];
  for (const { tab, next } of tabs)
    away.push(await tab.request.get(`${originOf(gate)}/auth/oidc?next=${next}`, { maxRedirects: 0 }));
  for (const [index, { tab, title }] of tabs.entries()) {
    await tab.goto(away[index].headers().location);
    await shows(heading(tab), title);
  }
});
