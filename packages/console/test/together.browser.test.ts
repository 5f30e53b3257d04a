import { expect, it } from 'vitest';
import { ok } from '../../../test/support/index.ts';
import { announces, button, decide, eventually, field, link, shows, useBrowser } from './support/browser.ts';
import { originOf, signInLink, useGate } from './support/session.ts';

const gate = useGate();
const { open } = useBrowser(() => [originOf(gate)]);
const tall = { viewport: { width: 1280, height: 1200 } };

async function refunds(agent, amounts) {
  const actions = [];
  for (const amount of amounts) actions.push(await agent.refund(gate.shop.addOrder(), amount));
  return actions;
}

async function together({ admin, support }, options = tall) {
  const page = await open(admin, support, '/', options);
  await link(page, 'Review together').click();
  return page;
}

const row = (page, { id }) => page.locator(`#${id}`);
const box = (page, action) => row(page, action).getByRole('checkbox');
const votesOn = (agent, actions) =>
  Promise.all(actions.map(async (each) => (await agent.read(each)).votes.map(({ comment }) => comment)));

it('a choice outlasts Back, a second tab and the session, and takes in no later call or comment', async () => {
  const team = await gate.team();
  const { agent, admin, support } = team;
  const all = await refunds(agent, [31, 32, 33, 34, 35, 36, 37]);
  const page = await together(team);
  await announces(page, /7 of 7 chosen/);
  const { href, pathname, search } = new URL(page.url());
  await box(page, all[0]).uncheck();
  await box(page, all[1]).uncheck();
  await link(page, 'Open call 3').click();
  const [late] = await refunds(agent, [38]);
  await page.goBack();
  await shows(page, '1 more call like these came later');
  await announces(page, /5 of 7 chosen. In all: amount 175\b/);

  const tab = await page.context().newPage();
  await tab.goto(href);
  await announces(tab, /5 of 7 chosen/);
  await box(tab, all[2]).uncheck();
  await tab.close();
  await announces(page, /4 of 7 chosen/);

  await button(page, 'Reject 4').click();
  await field(page, 'Comment').fill('Not these four');
  await page.context().clearCookies();
  await page.goto(await signInLink(admin, support, pathname + search));
  await announces(page, /4 of 7 chosen/);
  await box(page, all[3]).uncheck();
  await button(page, 'Reject 3').click();
  expect(await field(page, 'Comment').inputValue()).toBe('');
  await button(page, 'Back').click();
  await box(page, all[3]).check();
  await button(page, 'Reject 4').click();
  expect(await field(page, 'Comment').inputValue()).toBe('Not these four');
  await page.reload();

  await page.route('**/v1/votes', (route) => route.fetch().then(() => route.abort()));
  await decide(button(page, 'Approve 4'));
  await announces(page, /0 of 3 chosen. 4 votes counted\./);
  expect(await votesOn(agent, [...all, late])).toEqual([[], [], [], [null], [null], [null], [null], []]);
  await button(page, 'Add to the table').click();
  await announces(page, /1 of 4 chosen. In all: amount 38\b/);
  expect(await page.getByRole('alert').count()).toBe(0);
});

it('repeats and an unsure call are not chosen and say why, and an amount keeps to one line on a phone', async () => {
  const team = await gate.team();
  const { agent } = team;
  const order = gate.shop.addOrder();
  const repeats = [];
  for (const _ of [1, 2, 3]) repeats.push(await agent.refund(order, 142.55));
  const unsure = await agent.refund(gate.shop.addOrder(), 120, { confidence: 0.05 });
  await refunds(agent, [130.25]);
  const page = await together(team, { viewport: { width: 390, height: 1400 } });
  await announces(page, /1 of 5 chosen. In all: amount 130.25/);
  for (const each of repeats)
    await shows(row(page, each), new RegExp(`${order}.*142.55.*more than once`, 's'));
  await shows(row(page, unsure), 'confidence is only 0.05');
  const lines = await row(page, repeats[0])
    .getByText('142.55')
    .evaluate((element) => element.getClientRects().length);
  expect(lines).toBe(1);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
});

it('rows follow their calls, keep their arguments, and leave the choice and the total', async () => {
  const team = await gate.team();
  const { agent, colleague } = team;
  const [cancelled, rejected, blocked, paid] = await refunds(agent, [31, 32, 33, 34]);
  const page = await together(team);
  await announces(page, /4 of 4 chosen/);
  await ok(agent.post(cancelled, 'cancel'));
  await ok(colleague.reject(rejected));
  await announces(page, /2 of 2 chosen. In all: amount 67\b/);

  const halt = await team.admin.halt();
  await decide(button(page, 'Approve 2'));
  await shows(row(page, blocked), 'Approved');
  gate.shop.addOrder({ id: blocked.args.orderId, refunded: 1000 });
  await halt();
  for (const [action, status] of [
    [cancelled, 'Cancelled'],
    [rejected, 'Rejected by support-deputy'],
    [blocked, 'Blocked'],
    [paid, 'Executed'],
  ])
    await shows(
      row(page, action),
      new RegExp(`${action.args.orderId}\\s+${action.args.amount}.*${status}`, 's'),
    );
});

it('a forced push is not like a download', async () => {
  await gate.setPolicy(({ tools }) => void (tools.run_command.parts = 'shell(args.command)'));
  const team = await gate.team();
  const run = (command) => team.agent.propose('run_command', { command }, { cwd: '/work' });
  const push = await run('git push --force');
  for (const n of [1, 2, 3]) await run(`curl https://example.com/${n}`);
  const page = await together(team);
  await eventually(() => page.locator('tbody tr').count()).toBe(3);
  expect(await row(page, push).count()).toBe(0);
});

it('a batch whose answer is lost says that its votes counted, and is not sent again', async () => {
  const team = await gate.team();
  const actions = await refunds(team.agent, [41, 42, 43]);
  const page = await together(team);
  let sent = 0;
  await page.route('**/v1/votes', async (route) => {
    sent += 1;
    await route.fetch();
    await route.abort();
  });
  await shows(page, '3 of 3 chosen');
  await box(page, actions[2]).uncheck();
  await button(page, 'Reject 2').click();
  await field(page, 'Comment').fill('No photo');
  await button(page, 'Send rejections').click();
  await shows(page, '2 votes counted.');
  await eventually(() => page.evaluate('Object.values(sessionStorage).join()')).toBe('[]');
  expect(await page.getByRole('alert').count()).toBe(0);
  expect([sent, await votesOn(team.agent, actions)]).toEqual([1, [['No photo'], ['No photo'], []]]);
});
