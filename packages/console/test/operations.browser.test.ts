import { AxeBuilder } from '@axe-core/playwright';
import { beforeAll, describe, expect, it } from 'vitest';
import { Client, ok, reply, ruleOf, unique } from '../../../test/support/index.ts';
import { button, field, heading, link, press, shows, type, useBrowser } from './support/browser.ts';
import { originOf, useGate } from './support/session.ts';

const gate = useGate();
const { shop } = gate;
const { newPage, open } = useBrowser(() => [originOf(gate)]);
const soon = { timeout: 10_000 };

beforeAll(async () => {
  await gate.setPolicy((policy) => {
    policy.tools.issue_refund.sample = 1;
    policy.tools.send_email.irreversible = 'An email cannot be taken back';
    Object.assign(ruleOf(policy, 'large'), { stepUp: 'passkey' });
  });
});

const sampledRefund = async (agent) => agent.settled(await agent.refund(shop.addOrder(), 5));

async function unknownNote(agent) {
  const text = unique('note');
  shop.override(text, (response) => reply(response, { status: 500, body: {} }));
  return agent.settled(await agent.propose('save_note', { text }));
}

describe('by keyboard alone', () => {
  it('sampled actions are acknowledged and flagged', async () => {
    const { admin, agent, support } = await gate.team();
    const [fine, odd] = [await sampledRefund(agent), await sampledRefund(agent)];
    const page = await open(admin, support);
    const row = ({ args }) => page.getByRole('listitem').filter({ hasText: args.orderId });
    const spotCheck = (action) => expect.poll(async () => (await agent.read(action)).spotCheck, soon);
    await press(link(page, 'Spot checks'));

    await press(button(row(fine), 'Acknowledge'));
    await spotCheck(fine).toMatchObject({ status: 'acknowledged', by: support.id });
    await press(button(row(odd), 'Flag'));
    await type(field(page, 'Comment'), 'Third one today');
    await press(button(page, 'Send flag'));
    await spotCheck(odd).toEqual({ status: 'flagged', by: support.id, comment: 'Third one today' });
  });

  it("the policy's versions are listed with their changes", async () => {
    const page = await open(gate.root, gate.root, '/operations');
    await press(link(page, 'Policy versions'));
    await shows(page, /Version \w{12}, in force/);
    await page.locator('ins', { hasText: 'An email cannot be taken back' }).first().waitFor();
  });

  it('a halt holds a refund until it is lifted', async () => {
    const { admin, agent, support } = await gate.team();
    const page = await open(admin, admin);
    await press(link(page, 'Operations'));
    await type(field(page, 'Reason'), 'Checking the books');
    await press(button(page, /^Halt/));
    await button(page, /^Resume/).waitFor();

    const orderId = shop.addOrder();
    const action = await agent.refund(orderId, 42);
    await ok(support.approve(action));
    expect((await agent.read(action, '?wait=1')).status).toBe('approved');
    expect(shop.callsWith(orderId)).toEqual([]);
    await press(button(page, /^Resume/));
    expect((await agent.settled(action)).status).toBe('executed');
  });

  it('an unknown outcome is resolved', async () => {
    const { admin, agent } = await gate.team();
    const action = await unknownNote(agent);
    const page = await open(admin, admin, '/operations');
    await press(link(page, /save_note/));
    await press(button(page, 'Mark as executed'));
    await press(button(page, 'Resolve'));
    await expect.poll(() => agent.read(action), soon).toMatchObject({ status: 'executed', code: 'resolved' });
    expect(shop.callsWith(action.args.text)).toHaveLength(1);
  });

  it('an admin cancels an action', async () => {
    const { admin, agent } = await gate.team();
    const action = await agent.refund(shop.addOrder(), 42);
    const page = await open(admin, admin, `/actions/${action.id}`);
    await press(button(page, 'Cancel this action'));
    await press(button(page, 'Send cancellation'));
    expect((await agent.settled(action)).status).toBe('cancelled');
  });

  it("an admin downloads an action's proof", async () => {
    const { admin, agent } = await gate.team();
    const action = await agent.refund(gate.shop.addOrder(), 42);
    const page = await open(admin, admin, `/actions/${action.id}`);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Download proof').click(),
    ]);
    expect(download.suggestedFilename()).toBe(`${action.id}.proof.json`);
    expect(await gate.cli(['audit', 'verify', await download.path()])).toMatchObject({ code: 0 });
  });

  it('a person is added, given another role and disabled', async () => {
    const { admin } = await gate.team();
    const page = await open(admin, admin, '/operations/principals');
    await press(button(page, 'Add'));
    await type(field(page, 'Name'), 'night-lead');
    await type(field(page, 'Roles'), 'support');
    await press(button(page, 'Create'));
    const person = new Client(gate.url, '', await page.getByRole('dialog').locator('code').innerText());
    const me = () => expect.poll(async () => (await person.send('GET', '/v1/me')).body, soon);
    await me().toMatchObject({ id: 'night-lead', roles: ['support'] });
    await press(button(page, 'Done'));

    await press(button(page, 'Manage night-lead'));
    await type(field(page, 'Roles'), 'support, finance');
    await press(button(page, 'Save'));
    await me().toMatchObject({ roles: expect.arrayContaining(['support', 'finance']) });
    await page.getByRole('dialog').waitFor({ state: 'hidden' });

    await press(button(page, 'Manage night-lead'));
    await press(field(page, 'Disabled'), 'Space');
    await press(button(page, 'Save'));
    await me().toMatchObject({ code: 'unauthenticated' });
  });

  it('a token is rotated, and shown once', async () => {
    const { admin, agent } = await gate.team();
    const page = await open(admin, admin, '/operations/principals');
    await press(button(page.getByRole('listitem').filter({ hasText: agent.id }), /Rotate/));
    await press(button(page, 'Replace token'));
    const token = await page.getByRole('dialog').locator('code').innerText();

    expect((await agent.send('GET', '/v1/me')).status).toBe(401);
    expect(await ok(new Client(gate.url, '', token).send('GET', '/v1/me'))).toMatchObject({ id: agent.id });
    await page.reload();
    await shows(page, agent.id);
    expect(await page.content()).not.toContain(token);
  });
});

describe('axe finds nothing serious, in light or dark,', () => {
  const paths = {};
  let person: Client;

  // In the tenant `default`, whose admins also see the log's anchor.
  beforeAll(async () => {
    const { root } = gate;
    const agent = await root.addPrincipal({ id: 'support-agent', kind: 'agent' });
    person = await root.addPrincipal({ id: 'duty-lead', kind: 'person', roles: ['admin', 'support'] });
    const context = { userRequest: 'It leaks\u200B', agentOutput: 'Refunding', confidence: 0.4 };
    const refund = (amount) => agent.refund(shop.addOrder(), amount, context);
    const actions = {
      pending: await refund(450),
      email: await agent.propose('send_email', { to: 'customer@example.com', subject: 'Hi', body: 'Sorry' }),
      edited: await agent.settled(await ok(person.edit(await refund(42), { amount: 30 }))),
      rejected: await ok(person.reject(await refund(42), 'No photo')),
      blocked: await refund(600),
      sampled: await sampledRefund(agent),
      unknown: await unknownNote(agent),
    };
    for (const [name, { id }] of Object.entries(actions)) paths[name] = `/actions/${id}`;
    await gate.anchor();
    await person.halt({ tool: 'save_draft' });
  });

  async function audit(page) {
    await heading(page).waitFor();
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
        );
      expect.soft(serious, `${page.url()} in ${colorScheme}`).toEqual([]);
    }
  }

  it('on the sign-in page', async () => {
    const page = await newPage();
    await page.goto(`${originOf(gate)}/sign-in?error=disabled`);
    await field(page, 'Token').waitFor();
    await audit(page);
  });

  it.each([
    ['/', 'Refund 450'],
    ['/history', 'Refund 600'],
    ['/spot-checks', 'Refund 5 '],
    ['/operations', 'a drill'],
    ['/operations/principals', 'support-agent'],
    ['/account', 'duty-lead'],
  ])('on %s', async (path, loaded) => {
    const page = await open(gate.root, person, path);
    await shows(page, loaded);
    await audit(page);
  });

  it.each(['email', 'edited', 'rejected', 'blocked', 'unknown'])('on an action: %s', async (name) => {
    await audit(await open(gate.root, person, paths[name]));
  });

  it('on the forms to edit and reject, on a phone', async () => {
    const page = await open(gate.root, person, paths.pending, { viewport: { width: 390, height: 800 } });
    await button(page, 'Edit').click();
    await field(page, 'amount').fill('600');
    await shows(page, 'over the hard limit');
    expect(await page.getByRole('dialog').boundingBox()).toMatchObject({ x: 0, width: 390 });
    await audit(page);
    await button(page, 'Back').click();
    await audit(page);
    await button(page, 'Discard').click();
    await button(page, 'Reject').click();
    await audit(page);
  });
});
