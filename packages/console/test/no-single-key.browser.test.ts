import { afterAll, beforeAll, expect, it } from 'vitest';
import { highStakes, openCompany } from '../../../test/security/company.ts';
import { ok, TestGate } from '../../../test/support/index.ts';
import { button, decide, field, link, press, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';

const gate = new TestGate('dev');
const { newPage } = useBrowser(() => [originOf(gate)]);
let company;
beforeAll(async () => {
  company = await openCompany(gate, (policy) => {
    highStakes(policy);
    const rule = {
      id: 'money',
      verdict: 'ask',
      reason: 'risky',
      reviewers: ['finance'],
      emergency: { roles: ['oncall'] },
    };
    policy.tools.release_funds = { risk: 'write', run: 'agent', rules: [rule] };
  });
});
afterAll(() => company.close());

/** With two admins, a link for someone else would have to wait. */
async function pageOf({ token }, path) {
  const [page, origin] = [await newPage(), originOf(gate)];
  await page.request.post(`${origin}/auth/token`, { data: { token }, headers: { origin } });
  await page.goto(origin + path);
  return page;
}

it('an emergency approval needs a reason, and stays on Operations until it is reviewed', async () => {
  const action = await company.agent.propose('release_funds', {
    order: 'A-7',
    reason: 'Payroll is due today',
  });
  const page = await pageOf(company.oncall, `/actions/${action.id}`);
  await button(page, 'Emergency approval').click();
  await decide(button(page, 'Approve in an emergency'));
  expect((await company.agent.read(action)).votes).toEqual([]);
  await field(page, 'Comment').fill('Finance is asleep');
  await decide(button(page, 'Approve in an emergency'));
  await shows(page, 'oncall-lead approved this in an emergency, in the place of finance.');

  const reviewing = await pageOf(company.finance, '/operations');
  await reviewing.setViewportSize({ width: 390, height: 844 });
  await link(reviewing, /release_funds/).waitFor();
  expect(await reviewing.evaluate('document.documentElement.scrollWidth')).toBe(390);
  await link(reviewing, /release_funds/).click();
  await shows(reviewing, 'Finance is asleep');
  await press(button(reviewing, 'Acknowledge'));
  await shows(reviewing, 'Acknowledged by finance-lead.');
  expect((await ok(gate.root.send('GET', '/v1/emergencies'))).items).toEqual([]);
});

it("cover waits in a second admin's inbox", async () => {
  const page = await pageOf(gate.root, '/operations/principals');
  await button(page, 'Cover by support-lead').click();
  await field(page, /^Role/).fill('finance');
  await field(page, 'Last day').fill(new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10));
  await button(page, 'Give cover').click();
  await shows(page, 'This waits for another admin.');

  const approving = await pageOf(company.second, '/');
  await link(approving, /support-lead in default: give the role finance until/).click();
  await press(button(approving, 'Approve'));
  await shows(approving, 'Executed.');
  expect((await ok(company.support.send('GET', '/v1/me'))).roles).toEqual(['support', 'finance']);
});

it('a reviewer who is not pinned is told so, and is offered no Approve', async () => {
  const newcomer = await company.hire('newcomer', 'finance');
  const page = await pageOf(newcomer, `/actions/${(await company.large()).id}`);
  await shows(page, 'Your approval would not count.');
  expect(await button(page, 'Approve').count()).toBe(0);
});
