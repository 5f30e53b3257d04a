import { sha256 } from '@secondkey/protocol';
import { expect, onTestFinished, test, vi } from 'vitest';
import { useGateWithProvider } from '../../packages/console/test/support/provider.ts';
import { originOf } from '../../packages/console/test/support/session.ts';
import { connect, listen, overHttp } from '../../packages/mcp-gateway/test/support.ts';
import { Client, ok, unique, until } from '../support/index.ts';

const secondToken = unique('sk2_second');
const { gate, provider } = useGateWithProvider({
  SECONDKEY_TWO_ADMINS: 'true',
  SECONDKEY_ADMINS: `second=${sha256(secondToken)}`,
  SECONDKEY_OIDC_TENANT_CLAIM: 'org',
});

async function signIn(account, format = 'jwt') {
  provider.expect(account);
  const resource = { audience: `${originOf(gate)}/mcp`, format };
  const { access_token: token } = await provider.userTokens('frontend', resource);
  const refusal = async () => {
    const response = await fetch(`${gate.url}/mcp`, { headers: { authorization: `Bearer ${token}` } });
    expect(response.status).toBe(403);
    return (await response.json()).detail;
  };
  const [id] = /act_\w+/.exec(await refusal());
  return { id, token, refusal, open: () => connect(overHttp({ url: gate.url, token })) };
}

const pending = (id) => gate.root.read({ id }, '?wait=20&until=pending');

test("under two admins, an MCP client's agent is asked for once, and works when that is approved", async () => {
  const { id, refusal, open } = await signIn({ org: 'default' });
  expect(await refusal()).toContain(`/actions/${id}`);
  await ok(new Client(gate.url, 'second', secondToken).approve(await pending(id)));
  await until('the agent is added', async () => (await gate.root.read({ id })).status === 'executed');
  const { run } = await open();
  expect(await run('get_order', { orderId: gate.shop.addOrder() })).toMatchObject({ status: 'executed' });
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});

test('a rejected agent is not asked for again', async () => {
  const { id, refusal } = await signIn({ org: 'default' });
  const { payloadHash } = await pending(id);
  const vote = { decision: 'reject', payloadHash, comment: 'not yet' };
  await ok(gate.root.send('POST', `/v1/actions/${id}/votes`, vote));
  expect(await refusal()).toContain(`${id} is rejected`);
});

test("the agent is asked for in its owner's tenant", async () => {
  const { id } = await signIn({ org: 'branch' });
  expect((await gate.root.send('GET', `/v1/actions/${id}`)).status).toBe(404);
  expect((await ok(gate.root.send('GET', '/v1/principals?tenant=branch'))).items).toHaveLength(1);
});

test("the stream of list changes ends when the provider's token expires", async () => {
  const { id, token } = await signIn({ org: 'default' }, 'opaque');
  await ok(new Client(gate.url, 'second', secondToken).approve(await pending(id)));
  await until('the agent is added', async () => (await gate.root.read({ id })).status === 'executed');
  const streams = await Promise.all(
    ['2025-11-25', '2026-07-28'].map((kind) => listen({ url: gate.url, token }, kind)),
  );

  // The provider runs in this process, and its tokens last ten minutes.
  vi.setSystemTime(Date.now() + 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  await Promise.all(streams.map(({ ended }) => ended));
  expect((await fetch(`${gate.url}/mcp`, overHttp({ url: gate.url, token }))).status).toBe(401);
}, 40_000);
