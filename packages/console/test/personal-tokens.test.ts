import { describe, expect, it } from 'vitest';
import { Client, ok, unique } from '../../../test/support/index.ts';
import { clientId, useGateWithProvider } from './support/provider.ts';
import { originOf, Visitor } from './support/session.ts';

const audience = 'gate-api';
const { gate, provider } = useGateWithProvider({
  SECONDKEY_PERSONAL_TOKENS: 'off',
  SECONDKEY_OIDC_AUDIENCE: audience,
});

async function fromProvider(groups: string[], forAudience = audience) {
  const { email } = provider.expect({ groups });
  const { access_token } = await provider.userTokens('frontend', { audience: forAudience, format: 'jwt' });
  return new Client(gate.url, email, access_token);
}

describe('with personal tokens off, and an audience of its own', () => {
  it("a person's token opens neither the API nor a session", async () => {
    expect((await gate.root.send('GET', '/v1/me')).status).toBe(401);
    const visitor = new Visitor(originOf(gate));
    expect((await visitor.send('POST', '/auth/token', { token: gate.root.token })).status).toBe(401);
    expect(await visitor.isSignedIn()).toBe(false);
    expect(await (await fetch(`${gate.url}/auth/methods`)).json()).toMatchObject({
      oidc: true,
      tokens: false,
    });
  });

  it("an agent's token and the provider's still work", async () => {
    const admin = await fromProvider(['admin']);
    const agent = await admin.addPrincipal({ id: unique('agent'), kind: 'agent' });
    const action = await agent.refund(gate.shop.addOrder(), 42);
    await ok((await fromProvider(['support'])).approve(action));
    expect((await agent.settled(action)).status).toBe('executed');
  });

  it('the client id is no longer an audience', async () => {
    expect((await (await fromProvider(['support'], clientId)).send('GET', '/v1/me')).status).toBe(401);
  });
});
