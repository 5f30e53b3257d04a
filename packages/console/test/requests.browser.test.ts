import { beforeAll, describe, expect, it } from 'vitest';
import { ok } from '../../../test/support/index.ts';
import { announces, button, eventually, field, heading, link, shows, useBrowser } from './support/browser.ts';
import { originOf, signInLink, useGate } from './support/session.ts';

const gate = useGate();
const { open } = useBrowser(() => [originOf(gate)]);

beforeAll(() =>
  gate.setPolicy(({ tools }) => {
    tools.deploy = {
      risk: 'write',
      run: 'agent',
      summary: 'Deploy {site}',
      rules: [
        {
          id: 'deploys',
          reason: 'A deploy',
          verdict: 'ask',
          reviewers: ['support'],
          remember: { for: '1h', by: 'context.runId' },
        },
      ],
    };
    tools.issue_refund.sample = 1;
  }),
);

async function reviewing() {
  const team = await gate.team();
  const action = await team.agent.refund(gate.shop.addOrder(), 42);
  const page = await open(team.admin, team.support, `/actions/${action.id}`);
  const read = () => ok(team.support.send('GET', `/v1/actions/${action.id}`));
  return { ...team, action, page, read };
}

async function reject(page, comment) {
  await button(page, 'Reject').click();
  await field(page, 'Comment').fill(comment);
  await button(page, 'Send rejection').click();
}

const afterArriving = (lose) => async (route) => {
  await route.fetch();
  await lose(route);
};
const drafts = (page) => page.evaluate('Object.values(sessionStorage).join()');

describe('a lost answer', () => {
  it('to an edit leads to the edit, which was paid', async () => {
    const { page, read } = await reviewing();
    await page.route(
      '**/votes',
      afterArriving((route) => route.fulfill({ status: 504, body: 'Gateway Timeout' })),
    );
    await button(page, 'Edit').click();
    await field(page, 'amount').fill('30');
    await field(page, 'Comment').fill('Less postage');
    await button(page, 'Send edit').click();
    await announces(page, /Executed/);
    expect(page.url()).toContain((await read()).supersededBy);
    await page.goBack();
    await link(page, 'See the edit').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  it('to a rejection, cut short, leaves no alarm and no draft', async () => {
    const { page, read } = await reviewing();
    await page.route(
      '**/votes',
      afterArriving((route) => route.fulfill({ status: 200, body: '{"id":"ac' })),
    );
    await reject(page, 'Ask for a photo');
    await eventually(() => drafts(page)).not.toContain('photo');
    await announces(page, /Rejected/);
    expect(await page.getByRole('alert').count()).toBe(0);
    expect((await read()).votes).toMatchObject([{ comment: 'Ask for a photo' }]);
  });

  it('withdraws a request that hangs, so that it does nothing when it arrives', async () => {
    const { page, read } = await reviewing();
    const held = [];
    await page.route('**/votes', (route) => (held.push(route.request()) > 1 ? route.fallback() : undefined));
    await page.clock.install();
    await reject(page, 'Too slow');
    await eventually(() => held.length).toBe(1);
    const [request] = held;
    const headers = { ...request.headers(), origin: originOf(gate) };
    await page.clock.fastForward(16_000);
    await shows(page.getByRole('dialog'), /Your rejection did not get through.*You may send it again/);
    const late = await page.request.post(request.url(), { headers, data: request.postData() });
    expect((await late.json()).code).toBe('request_spent');
    expect((await read()).status).toBe('pending');

    await button(page, 'Send rejection').click();
    await eventually(async () => (await read()).votes).toMatchObject([{ comment: 'Too slow' }]);
  });

  it('stays in doubt while the gate cannot be asked, through a reload and the end of the session', async () => {
    const { page, admin, support, action } = await reviewing();
    await page.route(
      '**/votes',
      afterArriving((route) => route.abort()),
    );
    await page.route('**/settle', (route) => route.abort());
    await reject(page, 'Wrong order');
    await announces(page, /Your rejection has had no answer, and may have taken effect/);
    await page.context().clearCookies();
    await page.goto(await signInLink(admin, support, `/actions/${action.id}`));
    await shows(page, /may have taken effect.*Rejected/s);
    expect(await page.getByRole('alert').count()).toBe(0);
    await page.unroute('**/settle');
    await announces(page, /Your rejection went through/);
    expect(await drafts(page)).not.toContain('Wrong order');
  });

  it('that was a refusal is shown as that refusal, and one that had a token says so', async () => {
    const { admin } = await gate.team();
    const page = await open(admin, admin, '/operations');
    await page.route('**/v1/{halts,principals}', (route) =>
      route.request().method() === 'GET' ? route.fallback() : afterArriving(() => route.abort())(route),
    );
    const { detail } = (await admin.send('POST', '/v1/halts', { reason: 'x', agent: 'nobody' })).body;
    await field(page, 'Reason').fill('The ledger is off');
    await page.locator('[name=agent]').first().fill('nobody');
    await button(page, 'Halt').click();
    await shows(page, detail.replace(/^agent: /, ''));

    await page.locator('[name=agent]').first().fill('');
    await page.reload();
    expect(await field(page, 'Reason').inputValue()).toBe('The ledger is off');
    await button(page, 'Halt').click();
    await eventually(() => field(page, 'Reason').inputValue()).toBe('');
    expect((await ok(admin.send('GET', '/v1/halts'))).items).toHaveLength(1);

    await link(page, /^People/).click();
    await button(page, /^Add/).click();
    await field(page.getByRole('dialog'), 'Name').fill('new-hand');
    await field(page.getByRole('dialog'), 'Name').press('Enter');
    await announces(page, /answer was lost.*token/);
  });
});

it('the sign-in page says that a vote which met the end of its session was not sent', async () => {
  const { page, read } = await reviewing();
  await page.route('**/votes', async (route) => {
    await page.request.post(`${originOf(gate)}/auth/sign-out`, { headers: { origin: originOf(gate) } });
    await page.context().clearCookies();
    await route.continue();
  });
  await button(page, 'Approve').click();
  await announces(page, /Your approval was not sent, because your session had ended/);
  expect(await read()).toMatchObject({ status: 'pending', votes: [] });
});

it('each form keeps its own draft, and asks before it discards one', async () => {
  const { agent, admin } = await gate.team();
  const both = await admin.addPrincipal({ id: 'both', kind: 'person', roles: ['admin', 'support'] });
  const path = `/actions/${(await agent.refund(gate.shop.addOrder(), 42)).id}`;
  const page = await open(admin, both, path);
  await button(page, 'Cancel this action').click();
  await field(page, 'Comment').fill('Opened by mistake');
  await page.context().clearCookies();
  await page.goto(await signInLink(admin, both, path));
  await shows(page.getByRole('dialog'), 'Cancel this action');
  expect(await field(page, 'Comment').inputValue()).toBe('Opened by mistake');
  await button(page, 'Back').click();
  await button(page, 'Discard').click();
  await button(page, 'Reject').click();
  expect(await field(page, 'Comment').inputValue()).toBe('');
  await page.keyboard.press('Escape');

  await button(page, 'Edit').click();
  await field(page, 'amount').fill('30');
  for (let presses = 0; presses < 4; presses++) {
    await page.keyboard.press('Escape');
    await button(page, 'Keep writing').waitFor({ state: presses % 2 ? 'hidden' : 'visible' });
  }
  await page.mouse.click(2, 2);
  expect(await field(page, 'amount').inputValue()).toBe('30');
  await page.keyboard.press('Escape');
  await button(page, 'Discard').click();
  await button(page, 'Edit').click();
  expect(await field(page, 'amount').inputValue()).toBe('42');
});

it('remembered approvals can be told apart, and two taps revoke one', async () => {
  const { agent, admin, support, finance } = await gate.team();
  for (let site = 1; site <= 8; site++) {
    const { id, payloadHash } = await agent.propose(
      'deploy',
      { site: `site-${site}` },
      { runId: `run-${site}` },
    );
    await ok(
      support.send('POST', `/v1/actions/${id}/votes`, { decision: 'approve', payloadHash, remember: true }),
    );
  }
  const page = await open(admin, support, '/remembered', { viewport: { width: 390, height: 500 } });
  await shows(page, /Deploy\s+site-8\s+in the run run-8.*Deploy\s+site-7\s+in the run run-7/s);
  const rows = button(page, /^Revoke/);
  const sent = [];
  page.on('request', (request) => request.method() === 'DELETE' && sent.push(request.url()));

  // The next row moves up. At the foot of the page, it is the row above that comes down.
  for (const [which, left] of [
    ['first', 7],
    ['last', 6],
  ]) {
    await page.evaluate(`scrollTo(0, ${which === 'last' ? 1e6 : 0})`);
    await eventually(() => page.locator('li [aria-disabled=true]').count()).toBe(0);
    const { x, y } = await rows[which]().boundingBox();
    // No time passes between the taps, however slow the machine.
    await page.evaluate('void (performance.now = ((now) => () => now)(performance.now()))');
    await page.mouse.click(x + 20, y + 10);
    await eventually(() => rows.count()).toBe(left);
    expect(await page.evaluate(`document.elementFromPoint(${x + 20}, ${y + 10}).innerText`)).toBe('Revoke');
    await page.mouse.click(x + 20, y + 10);
    await page.evaluate('delete performance.now');
  }
  await eventually(() => page.locator('li [aria-disabled=true]').count()).toBe(0);
  expect(sent).toHaveLength(2);

  const other = await open(admin, finance, '/remembered');
  await shows(other, 'run-7');
  expect(await button(other, /^Revoke/).count()).toBe(0);
});

it('a spot check is not offered to the person for whom the call was made', async () => {
  const { agent, admin, support } = await gate.team();
  const refund = (amount, context) =>
    agent.propose('issue_refund', { orderId: gate.shop.addOrder(), amount }, context);
  await agent.settled(await refund(5, { onBehalfOf: support.id }));
  await agent.settled(await refund(6, {}));
  const page = await open(admin, support, '/spot-checks');
  await button(page, 'Acknowledge').first().waitFor();
  await link(page, 'Refund 5').click();
  await shows(heading(page), 'Refund 5');
  await shows(page, 'Does it look right?');
  expect(await button(page, /^(Acknowledge|Flag)$/).count()).toBe(0);
  const [, { id }] = (await support.list('?spotCheck=open')).items;
  expect((await ok(support.send('GET', `/v1/actions/${id}/permissions`))).check).toBe(false);
});
