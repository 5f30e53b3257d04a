import { describe, expect, it } from 'vitest';
import { Client, ok, unique } from '../../../test/support/index.ts';
import { connect, overHttp } from '../../mcp-gateway/test/support.ts';
import { clientId, useGateWithProvider } from './support/provider.ts';
import { originOf } from './support/session.ts';

const { gate, provider } = useGateWithProvider();

async function voteWith(token: string) {
  expect(token).toEqual(expect.any(String));
  const agent = await gate.root.addPrincipal({ id: unique('agent'), kind: 'agent' });
  const action = await agent.refund(gate.shop.addOrder(), 42);
  const { status } = await new Client(gate.url, '', token).approve(action);
  return { status, voters: (await agent.read(action)).votes.map(({ by }) => by) };
}

const refused = { status: 401, voters: [] };

describe.each(['jwt', 'opaque'] as const)('an access token (%s)', (format) => {
  const forGate = { audience: clientId, format };

  it("lets a team's own frontend vote as its user", async () => {
    const { email } = provider.expect();
    const { access_token } = await provider.userTokens('frontend', forGate);
    expect(access_token.split('.')).toHaveLength(format === 'jwt' ? 3 : 1);
    expect(await voteWith(access_token)).toEqual({ status: 200, voters: [email] });
  });

  it('cannot vote without the role', async () => {
    provider.expect({ groups: ['marketing'] });
    const { access_token } = await provider.userTokens('frontend', forGate);
    expect(await voteWith(access_token)).toEqual({ status: 403, voters: [] });
  });

  it.each(['frontend', clientId])('cannot vote when %s got it for another audience', async (client) => {
    provider.expect();
    const { access_token } = await provider.userTokens(client, { audience: 'payroll', format });
    expect(await voteWith(access_token)).toEqual(refused);
  });

  it('cannot vote when it stands for a client and no person', async () => {
    const { access_token } = await provider.machineTokens('frontend', forGate);
    expect(await voteWith(access_token)).toEqual(refused);
  });
});

it('an ID token cannot vote, though its audience is the gate', async () => {
  provider.expect();
  expect(await voteWith((await provider.userTokens(clientId)).id_token)).toEqual(refused);
});

it("another client's token with no audience cannot vote", async () => {
  provider.expect();
  expect(await voteWith((await provider.userTokens('frontend')).access_token)).toEqual(refused);
});

it('a JWT with changed claims cannot vote', async () => {
  provider.expect({ groups: [] });
  const { access_token } = await provider.userTokens('frontend', { audience: clientId, format: 'jwt' });
  const [header, payload, signature] = access_token.split('.');
  const claims = { ...JSON.parse(Buffer.from(payload, 'base64url').toString()), groups: ['support'] };
  const forged = [header, Buffer.from(JSON.stringify(claims)).toString('base64url'), signature].join('.');
  expect(await voteWith(forged)).toEqual(refused);
});

describe('an MCP client', () => {
  const tokenFor = async (format = 'jwt', audience = `${originOf(gate)}/mcp`) =>
    (await provider.userTokens('frontend', { audience, format })).access_token;

  async function knock(token?: string, path = '/mcp') {
    const response = await fetch(gate.url + path, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
    });
    const { status, headers } = response;
    return { status, challenge: headers.get('www-authenticate'), text: await response.text() };
  }

  const principals = async () => (await ok(gate.root.send('GET', '/v1/principals?limit=200'))).items;
  const agentsOf = async (email) => (await principals()).filter(({ owner }) => owner === email);
  const change = (id, changes) => ok(gate.root.send('PATCH', `/v1/principals/${id}`, changes));

  it('is told where to sign in', async () => {
    const { status, challenge } = await knock();
    const [, url] = /^Bearer resource_metadata="(.+?)", scope="openid profile email"$/.exec(challenge);
    expect([status, await (await fetch(url)).json()]).toMatchObject([
      401,
      { resource: `${originOf(gate)}/mcp`, authorization_servers: [provider.issuer] },
    ]);
  });

  it.each(['jwt', 'opaque'])('calls as one agent that its user owns, with a %s token', async (format) => {
    const { email } = provider.expect();
    const token = await tokenFor(format);
    const first = await Promise.all([token, token, await tokenFor(format)].map((each) => knock(each)));
    expect(first.map(({ status }) => status)).toEqual([200, 200, 200]);
    const agents = await agentsOf(email);
    expect(agents).toMatchObject([{ kind: 'agent', roles: [] }]);

    const { run } = await connect(overHttp({ url: gate.url, token }));
    const { ticket } = await run('get_order', { orderId: gate.shop.addOrder() });
    expect(await gate.root.read({ id: ticket })).toMatchObject({
      status: 'executed',
      agent: agents[0].id,
    });

    expect(await voteWith(token)).toEqual(refused);
    expect(await knock(token, '/v1/actions')).toMatchObject({
      status: 401,
      text: expect.stringContaining('only at /mcp'),
    });
  });

  it('is refused with any other token, and told why', async () => {
    const { email } = provider.expect();
    const good = await tokenFor();
    const forMcp = { audience: `${originOf(gate)}/mcp`, format: 'jwt' };
    const reasons = [
      [(await provider.userTokens(clientId)).id_token, 'an ID token'],
      [await tokenFor('jwt', clientId), 'set SECONDKEY_OIDC_MCP_AUDIENCE'],
      [await tokenFor('opaque', 'payroll'), 'set SECONDKEY_OIDC_MCP_AUDIENCE'],
      [(await provider.machineTokens('frontend', forMcp)).access_token, "a program's token"],
      [good.replace(/[^.]+$/, (await tokenFor()).split('.')[2]), 'signature'],
    ];
    for (const [token, reason] of reasons) {
      const { status, challenge } = await knock(token);
      expect(status).toBe(401);
      expect(challenge).toMatch(new RegExp(`resource_metadata=.*error="invalid_token".*${reason}`));
    }
    expect(await agentsOf(email)).toEqual([]);
  });

  it("changes none of its user's roles, and stops without one, or with its user or its agent", async () => {
    const account = provider.expect();
    const token = await tokenFor();
    expect((await knock(token)).status).toBe(200);
    provider.expect({ ...account, groups: ['finance'] });
    expect((await knock(await tokenFor())).status).toBe(200);
    provider.expect({ ...account, groups: [] });
    expect((await knock(await tokenFor())).status).toBe(403);
    expect((await principals()).find(({ id }) => id === account.email).roles).toEqual(['support']);

    const [agent] = await agentsOf(account.email);
    for (const id of [account.email, agent.id]) {
      await change(id, { disabled: true });
      expect(await knock(token)).toMatchObject({ status: 403, text: expect.stringContaining('disabled') });
      await change(id, { disabled: false });
      expect((await knock(token)).status).toBe(200);
    }
  });
});
