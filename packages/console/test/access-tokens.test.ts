import { describe, expect, it } from 'vitest';
import { Client, unique } from '../../../test/support/index.ts';
import { clientId, useGateWithProvider } from './support/provider.ts';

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
