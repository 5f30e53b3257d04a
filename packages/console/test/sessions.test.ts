import { describe, expect, it } from 'vitest';
import { ok, until } from '../../../test/support/index.ts';
import { codeOf, originOf, signInLink, useGate, Visitor } from './support/session.ts';

const lifetimeMs = 15_000;
const gate = useGate({ SECONDKEY_SESSION_LIFETIME: `${lifetimeMs / 1000}s` });

const visitor = () => new Visitor(originOf(gate));

async function signIn(admin, person) {
  const session = visitor();
  await session.send('POST', '/auth/link', { code: codeOf(await signInLink(admin, person)) });
  expect(await session.isSignedIn()).toBe(true);
  return session;
}

describe('a sign-in link', () => {
  it('works once, even when it is opened five times at once', async () => {
    const { admin, support } = await gate.team();
    const code = codeOf(await signInLink(admin, support));
    const visitors = Array.from({ length: 5 }, visitor);
    const replies = await Promise.all(visitors.map((each) => each.send('POST', '/auth/link', { code })));
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([204, 401, 401, 401, 401]);
    expect((await Promise.all(visitors.map((each) => each.isSignedIn()))).filter(Boolean)).toHaveLength(1);
  });

  it('survives a link preview, and gives a cookie that scripts and other sites cannot use', async () => {
    const { admin, support } = await gate.team();
    const link = await signInLink(admin, support);
    for (const method of ['HEAD', 'GET']) expect((await fetch(link, { method })).status).toBe(200);
    const { status, headers } = await visitor().send('POST', '/auth/link', { code: codeOf(link) });
    expect(status).toBe(204);
    expect(headers.get('set-cookie')).toMatch(/HttpOnly/i);
    expect(headers.get('set-cookie')).toMatch(/SameSite=(Lax|Strict)/i);
  });

  it('is made only by an admin, and only for a person', async () => {
    const { admin, agent, support, finance } = await gate.team();
    await expect(signInLink(support, finance)).rejects.toThrow(/got 403/);
    await expect(signInLink(admin, agent)).rejects.toThrow(/got 4\d\d/);
  });
});

it('the CLI prints a sign-in link', async () => {
  const { tenant, support } = await gate.team();
  const { stdout } = await gate.cli(['principals', 'link', support.id, '--tenant', tenant]);
  const person = visitor();
  await person.send('POST', '/auth/link', { code: codeOf(stdout.trim()) });
  expect(await person.isSignedIn()).toBe(true);
});

describe('a session', () => {
  it('is given for the token of a person, but not of an agent', async () => {
    const { agent, support } = await gate.team();
    const [person, machine] = [visitor(), visitor()];
    await person.send('POST', '/auth/token', { token: support.token });
    await machine.send('POST', '/auth/token', { token: agent.token });
    expect([await person.isSignedIn(), await machine.isSignedIn()]).toEqual([true, false]);
  });

  it.each([
    ['missing', {}],
    ['another site', { origin: 'https://example.com' }],
    ['another port', { origin: 'http://localhost:1' }],
    ['a sandboxed frame', { origin: 'null' }],
  ])('changes nothing when the Origin is %s', async (_, headers) => {
    const { admin, agent, support } = await gate.team();
    const action = await agent.refund(gate.shop.addOrder(), 42);
    const [reviewer, operator, stranger] = [
      await signIn(admin, support),
      await signIn(admin, admin),
      visitor(),
    ];
    const vote = [`/v1/actions/${action.id}/votes`, { decision: 'approve', payloadHash: action.payloadHash }];

    const replies = [
      await reviewer.send('POST', ...vote, headers),
      await reviewer.send('POST', '/auth/sign-out', undefined, headers),
      await operator.send('POST', '/v1/halts', { reason: 'forged' }, headers),
      await operator.send('PATCH', `/v1/principals/${support.id}`, { disabled: true }, headers),
      await stranger.send('POST', '/auth/token', { token: support.token }, headers),
    ];
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
    expect(await agent.read(action)).toMatchObject({ status: 'pending', votes: [] });
    expect(await ok(admin.send('GET', '/v1/halts'))).toEqual({ items: [] });
    expect((await reviewer.send('POST', ...vote)).ok).toBe(true);
  });

  it('ends at sign-out, for a copy of its cookie too', async () => {
    const { admin, support } = await gate.team();
    const session = await signIn(admin, support);
    const copy = session.copy();
    await session.send('POST', '/auth/sign-out');
    expect([await session.isSignedIn(), await copy.isSignedIn()]).toEqual([false, false]);
  });

  it('ends for good when the person is disabled, and so does an unused link', async () => {
    const { admin, support } = await gate.team();
    const code = codeOf(await signInLink(admin, support));
    const [tried, untried] = [await signIn(admin, support), await signIn(admin, support)];
    const setDisabled = (disabled) => ok(admin.send('PATCH', `/v1/principals/${support.id}`, { disabled }));

    await setDisabled(true);
    expect(await tried.copy().isSignedIn()).toBe(false);
    await setDisabled(false);
    expect([await tried.isSignedIn(), await untried.isSignedIn()]).toEqual([false, false]);
    expect((await visitor().send('POST', '/auth/link', { code })).status).toBe(401);
    await signIn(admin, support);
  });

  it('expires on the server, however much it is used', async () => {
    const { admin, support } = await gate.team();
    const started = Date.now();
    const session = await signIn(admin, support);
    const dueBy = Date.now() + lifetimeMs;
    let lastServedAt = 0;
    await until('the session has expired', async () => {
      const askedAt = Date.now();
      if (!(await session.isSignedIn())) return true;
      lastServedAt = askedAt;
      return false;
    });
    expect(Date.now() - started).toBeGreaterThanOrEqual(lifetimeMs);
    expect(lastServedAt).toBeLessThanOrEqual(dueBy);
  });
});
