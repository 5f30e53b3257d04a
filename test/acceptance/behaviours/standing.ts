import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { type Client, type TestGate, logSize, ok, unique, until } from '../../support/index.ts';

/** Opens a request, and gives the function that sends its body. */
async function delayed(caller: Client, method: string, path: string, body: unknown, credential?: object) {
  const headers = {
    ...(credential ?? { authorization: `Bearer ${caller.token}` }),
    'content-type': 'application/json',
    'content-length': JSON.stringify(body).length,
    'idempotency-key': unique('key'),
    expect: '100-continue',
  };
  const sending = request(`${caller.url}${path}`, { method, headers, agent: false });
  const answered = once(sending, 'response');
  await once(sending, 'continue');
  // Identified after the request above, which by then is waiting for its body.
  await ok(caller.send('GET', '/v1/me'));
  return async () => {
    sending.end(JSON.stringify(body));
    const [response] = await answered;
    return { status: response.statusCode, body: await json(response) };
  };
}

export function standing(gate: TestGate): void {
  const { shop } = gate;
  const nonce = 'n'.repeat(32);

  describe.concurrent('a request whose body is late', () => {
    it.each([
      ['is disabled', 'PATCH', '', { disabled: true }, 401],
      ['loses the role', 'PATCH', '', { roles: [] }, 403],
      ['has their token replaced', 'POST', '/token', undefined, 401],
    ])('changes nothing once its admin %s', async (_, method, route, change, status) => {
      const { admin, agent, support } = await gate.team();
      const rogue = await admin.addPrincipal({ id: 'rogue', kind: 'person', roles: ['admin'] });
      const action = await agent.refund(shop.addOrder(), 50);
      const halt = await ok(admin.send('POST', '/v1/halts', { reason: 'a drill' }));
      const requests = await Promise.all([
        delayed(rogue, 'PATCH', '/v1/principals/rogue', { roles: ['admin'], disabled: false }),
        delayed(rogue, 'POST', '/v1/principals', { id: 'friend', kind: 'person', roles: ['admin'] }),
        ...['token', 'sign-in-link', 'passkey-permit'].map((each) =>
          delayed(rogue, 'POST', `/v1/principals/${support.id}/${each}`, {}),
        ),
        delayed(rogue, 'POST', '/v1/halts', { reason: 'spite' }),
        delayed(rogue, 'DELETE', `/v1/halts/${halt.id}`, {}),
        delayed(rogue, 'POST', `/v1/actions/${action.id}/cancel`, {}),
        delayed(rogue, 'POST', `/v1/actions/${action.id}/resolution`, { outcome: 'failed' }),
        delayed(rogue, 'POST', '/v1/audit/erasures', { onBehalfOf: 'anyone' }),
      ]);
      await ok(admin.send(method, `/v1/principals/rogue${route}`, change));
      const state = () =>
        Promise.all(['principals', 'halts', 'actions'].map((list) => ok(admin.send('GET', `/v1/${list}`))));
      const before = await state();

      const answers = await Promise.all(requests.map((finish) => finish()));
      expect(answers.map((answer) => answer.status)).toEqual(requests.map(() => status));
      expect(await state()).toEqual(before);
    });

    it("changes nothing once its agent's token is replaced", async () => {
      const { admin, agent } = await gate.team();
      const action = await agent.refund(shop.addOrder(), 50);
      const requests = await Promise.all([
        delayed(agent, 'POST', '/v1/actions', { tool: 'save_note', args: {} }),
        delayed(agent, 'POST', `/v1/actions/${action.id}/claim`, { nonce }),
        delayed(agent, 'POST', `/v1/actions/${action.id}/result`, { nonce, outcome: 'executed' }),
        delayed(agent, 'POST', `/v1/actions/${action.id}/cancel`, {}),
        delayed(agent, 'POST', `/v1/actions/${action.id}/undo`, {}),
        delayed(agent, 'POST', `/v1/actions/${action.id}/preview`, { args: {} }),
        delayed(agent, 'POST', '/v1/audit/anchors', {}),
      ]);
      await ok(admin.send('POST', `/v1/principals/${agent.id}/token`));
      const answers = await Promise.all(requests.map((finish) => finish()));
      expect(answers).toMatchObject(requests.map(() => ({ status: 401, body: { code: 'unauthenticated' } })));
      expect((await admin.list()).items).toEqual([action]);
    });

    it('changes nothing once its session is signed out', async () => {
      const { admin } = await gate.team();
      const { origin } = await ok(admin.send<{ origin: string }>('GET', '/auth/methods'));
      const { headers } = await admin.send('POST', '/auth/token', { token: admin.token }, { origin });
      const session = { origin, cookie: headers.getSetCookie()[0].split(';')[0] };
      const [early, late] = await Promise.all(
        ['early', 'late'].map((reason) => delayed(admin, 'POST', '/v1/halts', { reason }, session)),
      );
      expect((await early()).status).toBe(201);
      await ok(admin.send('POST', '/auth/sign-out', {}, session));
      expect((await late()).status).toBe(401);
    });
  });

  it('counts a flood of refused votes in a few entries of the log', async () => {
    const { agent, admin, tenant } = await gate.team();
    const action = await agent.refund(shop.addOrder(), 50);
    const from = await logSize(gate.root);
    const flood = async () => {
      for (let votes = 0; votes < 10; votes++) expect((await admin.approve(action)).status).toBe(403);
    };
    await Promise.all(Array.from({ length: 10 }, flood));
    const counts = await until('all are counted', async () => {
      const found = (await gate.log(from))
        .filter(({ statement }) => statement.tenant === tenant && statement.type.includes('refusal'))
        .map(({ statement }) => Number(statement.claims.count ?? 1));
      return found.reduce((sum, count) => sum + count, 0) === 100 && found;
    });
    expect(counts.length).toBeLessThan(30);
  });
}
