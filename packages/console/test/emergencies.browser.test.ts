import { afterAll, beforeAll, expect, it } from 'vitest';
import { ok, TestGate, testPolicy, until } from '../../../test/support/index.ts';
import { button, field, link, press, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';

const gate = new TestGate('dev');
const { newPage } = useBrowser(() => [originOf(gate)]);
let agent, support, finance, oncall, action;
beforeAll(async () => {
  const withEmergency = testPolicy('first', (policy) => {
    const rule = {
      id: 'money',
      verdict: 'ask',
      reason: 'risky',
      reviewers: ['support', 'finance'],
      emergency: { roles: ['oncall'] },
    };
    policy.tools.release_funds = { risk: 'write', run: 'agent', rules: [rule] };
  });
  await gate.open({ policy: withEmergency });
  const hire = (role) => gate.root.addPrincipal({ id: `${role}-lead`, kind: 'person', roles: [role] });
  [support, finance, oncall] = await Promise.all(['support', 'finance', 'oncall'].map(hire));
  agent = await gate.root.addPrincipal({ id: 'support-agent', kind: 'agent' });
  action = await declare({ order: 'A-7' });
});
afterAll(() => gate.close());

/** Cancelled afterwards, so that it has ended. The review is owed all the same. */
async function declare(args, context) {
  const proposed = await agent.propose('release_funds', args, context);
  const vote = {
    decision: 'approve',
    payloadHash: proposed.payloadHash,
    emergency: true,
    comment: 'All asleep',
  };
  await ok(oncall.post(proposed, 'votes', vote));
  return ok(agent.post(proposed, 'cancel'));
}

async function pageOf({ token }, path) {
  const [page, origin] = [await newPage(), originOf(gate)];
  await page.request.post(`${origin}/auth/token`, { data: { token }, headers: { origin } });
  await page.goto(origin + path);
  return page;
}

const read = (path, person = gate.root) => ok(person.send('GET', path));
const found = async (query) => (await read(`/v1/actions?${query}`)).items.map(({ id }) => id);
const owedBy = async (person) => (await read('/v1/counts', person)).emergencyReviews;
const reported = async (query = '') =>
  (await read(`/v1/audit/report${query}`)).rows.findLast((row) => row.action === action.id);

it('an owed review counts for exactly those who can give it', async () => {
  expect(await Promise.all([support, finance, oncall, gate.root].map(owedBy))).toEqual([1, 1, 0, 0]);
  const barred = await declare({ order: 'B-1' }, { onBehalfOf: finance.id });
  expect(await Promise.all([support, finance].map(owedBy))).toEqual([2, 1]);
  await ok(support.post(barred, 'emergency-review', { decision: 'acknowledge' }));
  expect(await owedBy(support)).toBe(1);
  expect((await support.post(barred, 'emergency-review', { decision: 'flag' })).body.code).toBe(
    'not_pending',
  );
});

it("it is in their Inbox, and one seat's flag shows to the next at once, with its comment", async () => {
  const [first, second] = await Promise.all([pageOf(support, '/'), pageOf(finance, '/')]);
  await shows(first, /A review by support and finance is due by/);
  await link(first, /^Inbox\s*1$/).waitFor();
  expect(await first.getByText('You are all caught up').count()).toBe(0);
  await link(first, /release_funds.*A-7/).click();
  await button(first, 'Flag').click();
  await field(first, 'Comment').fill('Nobody telephoned');
  await button(first, 'Send flag').click();
  await shows(first, 'Flagged by support-lead.');
  await link(first, /^Inbox$/).waitFor();

  await shows(second, 'Flagged by support-lead.');
  await shows(second, 'Nobody telephoned');
  await until('the report has it', async () => (await reported())?.emergencyReview === 'flagged');
  await link(second, /release_funds.*A-7/).click();
  await press(button(second, 'Acknowledge'));
  await shows(second, 'Acknowledged by finance-lead.');
});

it('the flag is found afterwards by a list, a filter, search, the report and its feed', async () => {
  for (const query of ['emergency=flagged', 'q=flagged', 'q=telephoned', 'q="nobody telephoned"'])
    expect(await found(query)).toEqual([action.id]);
  expect(await found('emergency=any')).toHaveLength(2);
  const row = { emergencyFlaggedBy: 'support-lead', emergencyComments: 'support-lead: Nobody telephoned' };
  expect(await reported()).toMatchObject(row);
  expect(await reported('?feed=true')).toMatchObject({ ...row, tool: 'release_funds' });

  const page = await pageOf(gate.root, '/operations');
  await shows(page, 'Nobody telephoned');
  const csv = await page.request.get(`${originOf(gate)}/v1/audit/report.csv`);
  expect(await csv.text()).toContain('flagged,support-lead,support-lead: Nobody telephoned');
  await link(page, 'All in History').click();
  await page.locator('.row', { hasText: 'Flagged emergency' }).waitFor();
  expect(await page.locator('.row').count()).toBe(1);
  expect((await page.locator('.row-text').boundingBox()).width).toBeGreaterThan(200);
  const listed = await page.request.get(`${originOf(gate)}/v1/actions.csv?emergency=flagged`);
  expect(await listed.text()).toContain('oncall-lead,support-lead,support-lead: Nobody telephoned');
});

it('an erasure takes the comment and leaves the flag', async () => {
  await ok(gate.root.send('POST', '/v1/audit/erasures', { action: action.id }));
  const { items } = await read('/v1/emergencies?flagged=true');
  expect(items).toMatchObject([{ reason: null, reviews: [{ flagged: true, comment: null }, {}] }]);
  expect(await found('q=telephoned')).toEqual([]);
  expect(await found('emergency=flagged')).toEqual([action.id]);
  await until('the log has erased it', async () => (await reported()).erasedAt);
  expect(await reported()).toMatchObject({ emergencyReview: 'flagged', emergencyComments: null });
});

it('a list of reviews that fails to load says so', async () => {
  const page = await pageOf(finance, '/account');
  await page.route('**/v1/emergencies*', (route) =>
    route.fulfill({ status: 403, json: { detail: 'No list' } }),
  );
  await link(page, /^Inbox/).click();
  const card = page.locator('.card', { hasText: 'Emergency approvals for you to review' });
  await button(card, 'Try again').waitFor();
  expect(await page.getByText('You are all caught up').count()).toBe(0);
});

it('the holder of cover sees when it ends, and an admin can end it', async () => {
  const path = `/v1/principals/${support.id}/cover`;
  await ok(gate.root.send('POST', path, { role: 'finance', until: new Date(Date.now() + 86_400_000) }));
  const [own, admin] = await Promise.all([
    pageOf(support, '/account'),
    pageOf(gate.root, '/operations/principals'),
  ]);
  await shows(own, /finance until /);
  expect((await support.send('DELETE', `${path}/finance`)).status).toBe(403);
  expect((await gate.root.send('DELETE', `${path}/support`)).status).toBe(400);
  await press(button(admin, 'End finance cover of support-lead'));
  await own.getByText(/finance until /).waitFor({ state: 'detached' });
  expect((await read('/v1/me', support)).roles).toEqual(['support']);
});

it('cover that is half filled in outlasts a reload, and is not discarded unasked', async () => {
  const page = await pageOf(gate.root, '/operations/principals');
  await button(page, 'Cover by finance-lead').click();
  await field(page, /^Role/).fill('support');
  await page.reload();
  expect(await field(page, /^Role/).inputValue()).toBe('support');
  await button(page, 'Back').click();
  await button(page, 'Keep writing').click();
  await field(page, 'Last day').fill(new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10));
  await button(page, 'Give cover').click();
  await shows(page, /support until /);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await page.evaluate('Object.keys(sessionStorage).join()')).not.toContain('cover');
});
