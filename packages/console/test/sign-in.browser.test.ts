import { describe, expect, it } from 'vitest';
import { ok, unique } from '../../../test/support/index.ts';
import {
  announces,
  button,
  decide,
  field,
  heading,
  link,
  press,
  shows,
  type,
  useBrowser,
} from './support/browser.ts';
import { useGateWithProvider } from './support/provider.ts';
import { originOf, signInLink, Visitor } from './support/session.ts';

const { gate, provider } = useGateWithProvider();
const { newPage, open } = useBrowser(() => [originOf(gate), provider.issuer]);

const singleSignOn = (page) => link(page, 'Sign in with single sign-on');
const me = (page) => page.evaluate(async () => (await fetch('/v1/me')).json());

async function signIn(path = '/') {
  const page = await newPage();
  await page.goto(originOf(gate) + path);
  const back = page.waitForResponse('**/auth/oidc/callback*');
  await press(singleSignOn(page));
  await back;
  await heading(page).waitFor();
  return page;
}

describe('single sign-on', () => {
  it('uses PKCE, comes back to the action, and lets the role from the claim approve it', async () => {
    const agent = await gate.root.addPrincipal({ id: unique('agent'), kind: 'agent' });
    const action = await agent.refund(gate.shop.addOrder(), 42);
    const { sub, email } = provider.expect({ groups: ['support'] });
    const page = await signIn(`/actions/${action.id}`);
    await decide(button(page, 'Approve'));

    expect(await agent.settled(action)).toMatchObject({ status: 'executed', votes: [{ by: email }] });
    expect(await me(page)).toMatchObject({
      roles: ['support'],
      login: { issuer: new URL(provider.issuer).href, subject: sub },
    });
    expect(provider.requests.at(-1)).toMatchObject({
      response_type: 'code',
      code_challenge_method: 'S256',
      state: expect.any(String),
    });
  });

  it('knows a person by subject when their email and roles have changed', async () => {
    const { sub, email } = provider.expect({ groups: ['support'] });
    await signIn();
    provider.expect({ sub, email: `${unique('renamed')}@example.com`, groups: ['finance'] });
    expect(await me(await signIn())).toMatchObject({ id: email, roles: ['finance'] });
  });

  it('does not hand a name to another subject with the same email', async () => {
    const { email } = provider.expect();
    await signIn();
    provider.expect({ email });
    const page = await signIn();
    await announces(page, /name/i);
    expect(await me(page)).toMatchObject({ code: 'unauthenticated' });
  });

  it('does not let a disabled person back in', async () => {
    const { email } = provider.expect();
    await signIn();
    await ok(gate.root.send('PATCH', `/v1/principals/${email}`, { disabled: true }));
    const page = await signIn();
    await announces(page, /disabled/i);
    expect(await me(page)).toMatchObject({ code: 'unauthenticated' });
  });

  it('refuses a callback in a browser that did not start the sign-in', async () => {
    provider.expect();
    const starter = new Visitor(originOf(gate));
    const callback = await starter.follow('/auth/oidc', ({ pathname }) => pathname === '/auth/oidc/callback');
    const page = await newPage();
    await page.goto(callback.href);
    await announces(page, /sign/i);
    expect(await me(page)).toMatchObject({ code: 'unauthenticated' });

    await starter.send('GET', callback.href);
    expect(await starter.isSignedIn()).toBe(true);
  });
});

describe('the sign-in page', () => {
  it('takes a token and signs out, by keyboard alone', async () => {
    const { support } = await gate.team();
    const page = await newPage();
    await page.goto(originOf(gate));
    await type(field(page, 'Token'), 'not-a-token');
    await press(button(page, 'Sign in'));
    await announces(page, /token/i);
    await type(field(page, 'Token'), support.token);
    await press(button(page, 'Sign in'));

    await press(link(page, 'Account'));
    await shows(page, 'support-lead');
    expect(await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage]))).toBe(
      '["",{},{}]',
    );
    await press(button(page, 'Sign out'));
    await singleSignOn(page).waitFor();
    expect(await me(page)).toMatchObject({ code: 'unauthenticated' });
  });

  it('comes back by itself when the person is disabled', async () => {
    const { admin, support } = await gate.team();
    const page = await open(admin, support);
    await ok(admin.send('PATCH', `/v1/principals/${support.id}`, { disabled: true }));
    await singleSignOn(page).waitFor({ timeout: 20_000 });
    expect(await link(page, 'Inbox').count()).toBe(0);
  });

  it.each(['//', '/\\', '/.//', 'http://'])(
    'stays on its origin when `next` starts with %s',
    async (start) => {
      const { admin, support } = await gate.team();
      const next = start + new URL(provider.issuer).host;
      const page = await newPage();
      await page.goto(`${(await signInLink(admin, support)).split('&')[0]}&${new URLSearchParams({ next })}`);
      await link(page, 'Inbox').first().waitFor();
      expect(new URL(page.url()).origin).toBe(originOf(gate));

      provider.expect();
      const end = await new Visitor(originOf(gate)).follow(
        `/auth/oidc?${new URLSearchParams({ next })}`,
        ({ pathname }) => !/^\/(auth|interaction)/.test(pathname),
      );
      expect(end.origin).toBe(originOf(gate));
    },
  );
});
