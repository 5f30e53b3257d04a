import { beforeAll, describe, expect, it } from 'vitest';
import { ok, ruleOf } from '../../../test/support/index.ts';
import { Authenticator } from './support/authenticator.ts';
import { announces, button, decide, field, link, press, shows, useBrowser } from './support/browser.ts';
import { originOf, useGate } from './support/session.ts';

const gate = useGate();
const { shop } = gate;
const { open } = useBrowser(() => [originOf(gate)]);

beforeAll(async () => {
  await gate.setPolicy((policy) => Object.assign(ruleOf(policy, 'review'), { stepUp: 'passkey' }));
});

const passkeysOf = async (person) => (await ok(person.send('GET', '/v1/me'))).passkeys;

/** A team whose support lead has added a passkey on the account page. */
async function enrolled() {
  const team = await gate.team();
  const page = await open(team.admin, team.support, '/account');
  const device = await Authenticator.attach(page);
  await page.getByLabel('Name for a new passkey').fill('Work laptop');
  await press(button(page, 'Add a passkey'));
  await page.locator('li', { hasText: 'Work laptop' }).waitFor();
  await expect.poll(() => passkeysOf(team.support), { timeout: 10_000 }).toHaveLength(1);
  const propose = (amount = 42) => team.agent.refund(shop.addOrder(), amount);
  const show = ({ id }) => page.goto(`${originOf(gate)}/actions/${id}`);
  return { ...team, page, device, propose, show };
}

const challenge = (person, { id }, decision) =>
  ok(person.send('GET', `/v1/actions/${id}/passkey-options?decision=${decision}`));

const vote = (person, action, decision, assertion) =>
  person.post(action, 'votes', { decision, payloadHash: action.payloadHash, assertion });

const refusal = (code) => ({ status: 403, body: { code } });

describe('a vote that needs a passkey', () => {
  it('is made in the console, and the log with its assertion verifies', async () => {
    const { agent, support, page, propose, show } = await enrolled();
    const [{ id: passkey, publicKey }] = await passkeysOf(support);
    const action = await propose();
    await show(action);
    const request = page.waitForRequest('**/votes');
    await press(button(page, 'Approve'));
    const done = await agent.settled(action);
    expect(done).toMatchObject({ status: 'executed', votes: [{ by: support.id, passkey }] });

    const { signature } = (await request).postDataJSON().assertion.response;
    expect(JSON.stringify(await gate.logged(done))).toContain(signature);
    expect(JSON.stringify(await gate.log())).toContain(publicKey.x);
    await gate.anchor();
    expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
  });

  it('can also be an edit or a rejection', async () => {
    const { agent, page, propose, show } = await enrolled();
    const [edited, rejected] = [await propose(), await propose()];
    await show(edited);
    await button(page, 'Edit').click();
    await field(page, 'amount').fill('30');
    await button(page, 'Send edit').click();
    expect((await agent.settled(edited)).status).toBe('superseded');

    await show(rejected);
    await button(page, 'Reject').click();
    await field(page, 'Comment').fill('No');
    await button(page, 'Send rejection').click();
    expect((await agent.settled(rejected)).status).toBe('rejected');
    await gate.anchor();
    expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
  });

  it('is refused with an assertion for another action or decision, or from another person', async () => {
    const { agent, support, colleague, device, propose } = await enrolled();
    const action = await propose();
    const twin = await agent.propose(action.tool, action.args);
    const assertion = await device.assert(await challenge(support, action, 'approve'));
    const toReject = await device.assert(await challenge(support, action, 'reject'));

    expect(await vote(support, twin, 'approve', assertion)).toMatchObject(refusal('passkey_invalid'));
    expect(await vote(support, action, 'approve', toReject)).toMatchObject(refusal('passkey_invalid'));
    expect(await vote(colleague, action, 'approve', assertion)).toMatchObject({ status: 403 });
    for (const each of [action, twin]) expect((await agent.read(each)).votes).toEqual([]);

    await ok(vote(support, action, 'approve', assertion));
    await agent.settled(action);
    await vote(support, action, 'approve', assertion);
    expect((await agent.read(action)).votes).toHaveLength(1);
    expect(shop.effectsWith(action.args.orderId)).toHaveLength(1);
  });

  it('is refused when the device did not verify its user', async () => {
    const { agent, support, device, page, propose, show } = await enrolled();
    const action = await propose();
    await device.stopVerifying();
    const options = { ...(await challenge(support, action, 'approve')), userVerification: 'discouraged' };
    expect(await vote(support, action, 'approve', await device.assert(options))).toMatchObject(
      refusal('passkey_invalid'),
    );

    await show(action);
    await decide(button(page, 'Approve'));
    await page.getByRole('alert').filter({ hasText: /\w/ }).waitFor();
    expect((await agent.read(action)).votes).toEqual([]);
  });

  it('is refused with a token alone, through the API and the CLI', async () => {
    const { agent, support } = await gate.team();
    const action = await agent.refund(shop.addOrder(), 42);
    expect(await support.approve(action)).toMatchObject(refusal('passkey_required'));
    expect(await support.edit(action, { amount: 5 })).toMatchObject(refusal('passkey_required'));
    expect(await gate.cli(['actions', 'approve', action.id, '--token', support.token])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('passkey_required'),
    });
    expect(await agent.read(action)).toMatchObject({ status: 'pending', votes: [] });
  });
});

describe('a second passkey', () => {
  /** Asks as the page would, since a token cannot add a passkey. */
  const inSession = (page, route: string, body?) =>
    page.evaluate(
      async ([path, json]) => {
        const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: json };
        const response = await fetch(path, json ? post : {});
        return { status: response.status, body: await response.json() };
      },
      [`/v1/me/passkeys${route}`, JSON.stringify(body)],
    );

  /** A new key on a device that does not hold the first. */
  async function registerElsewhere(admin, person) {
    const page = await open(admin, person, '/account');
    const device = await Authenticator.attach(page);
    const { options, needsEndorsement } = await ok(inSession(page, '/options'));
    return { page, device, needsEndorsement, registration: await device.register(options) };
  }
  const add = (page, body) => inSession(page, '', body);

  it('is added on the account page once the first has confirmed it', async () => {
    const { admin, support, page } = await enrolled();
    const { registration } = await registerElsewhere(admin, support);
    // One page has one virtual device, so the other's answer is handed to this prompt.
    await page.evaluate(({ id, type, response }) => {
      const bytes = (text) => Uint8Array.fromBase64(text, { alphabet: 'base64url' }).buffer;
      navigator.credentials.create = async () => ({
        id,
        type,
        rawId: bytes(id),
        response: {
          clientDataJSON: bytes(response.clientDataJSON),
          attestationObject: bytes(response.attestationObject),
        },
        getClientExtensionResults: () => ({}),
      });
    }, registration);

    await press(button(page, 'Add a passkey'));
    await button(page, 'Use an existing passkey').waitFor();
    expect(await passkeysOf(support)).toHaveLength(1);
    await press(button(page, 'Use an existing passkey'));
    await announces(page, /added/);
    expect((await passkeysOf(support))[1]).toMatchObject({ id: registration.id });
  });

  it('is added on a new device once an admin has permitted it in the console', async () => {
    const { admin, support } = await enrolled();
    const adminPage = await open(admin, admin, '/operations');
    await press(link(adminPage, 'People and agents'));
    await press(button(adminPage, `Manage ${support.id}`));
    await press(button(adminPage, 'Permit a new passkey'));
    await announces(adminPage, /Permitted until/);

    const page = await open(admin, support, '/account');
    await Authenticator.attach(page);
    await shows(page, 'has let you add one passkey');
    await press(button(page, 'Add a passkey'));
    await announces(page, /added/);
    expect(await passkeysOf(support)).toHaveLength(2);
  });

  it('needs the first to endorse that very key', async () => {
    const { admin, support, device, page } = await enrolled();
    const endorsement = ({ registration }) => ok(inSession(page, '/endorsement', { registration }));
    const forAnother = await device.assert(await endorsement(await registerElsewhere(admin, support)));
    const second = await registerElsewhere(admin, support);
    const { registration } = second;
    const options = await endorsement(second);
    const byItself = await second.device.assert({
      ...options,
      allowCredentials: [{ type: 'public-key', id: registration.id }],
    });

    expect(second.needsEndorsement).toBe(true);
    for (const assertion of [undefined, byItself, forAnother]) {
      expect((await add(page, { registration, assertion })).status).toBe(403);
    }
    expect((await add(page, { registration, assertion: await device.assert(options) })).status).toBe(201);
    expect(await passkeysOf(support)).toHaveLength(2);
  });

  it('or the permit of another admin, which is good for one key', async () => {
    const { admin, support, colleague } = await enrolled();
    const permit = (by, person) => by.send('POST', `/v1/principals/${person.id}/passkey-permit`);
    const enrol = async (person) => {
      const { page, registration } = await registerElsewhere(admin, person);
      return (await add(page, { registration })).status;
    };

    expect((await permit(colleague, support)).status).toBe(403);
    expect((await permit(admin, admin)).status).toBeGreaterThanOrEqual(400);
    await ok(permit(admin, support));
    expect([await enrol(support), await enrol(support)]).toEqual([201, 403]);
    await gate.anchor();
    expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
  });

  it('and a passkey that an admin has removed cannot vote', async () => {
    const { admin, support, device, propose } = await enrolled();
    const action = await propose();
    const assertion = await device.assert(await challenge(support, action, 'approve'));
    await ok(admin.send('DELETE', `/v1/principals/${support.id}/passkeys/${assertion.id}`));
    expect((await vote(support, action, 'approve', assertion)).status).toBe(403);
  });
});
