import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ok, ruleOf, unique } from '../../../test/support/index.ts';
import {
  announces,
  button,
  decide,
  eventually,
  field,
  heading,
  link,
  shows,
  useBrowser,
} from './support/browser.ts';
import { originOf, signInLink } from './support/session.ts';

/** Until it is started again, whatever is done on the page follows at once, however slow the machine. */
async function stopClock(page) {
  await page.evaluate('void (performance.now = ((now) => () => now)(performance.now()))');
  return () => page.evaluate('delete performance.now');
}

/** The console at volume, on whichever gate. */
export function volumeTests(gate) {
  const { shop } = gate;
  const { open } = useBrowser(() => [originOf(gate)]);
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true };

  const withEdit = ({ tools }) => void (tools.Edit = { risk: 'write', run: 'agent' });
  beforeAll(() => gate.setPolicy(withEdit));

  async function refunds(agent, amounts) {
    const actions = [];
    for (const amount of amounts) actions.push(await agent.refund(shop.addOrder(), amount));
    return actions;
  }

  describe('many calls', () => {
    it('sixty are approved in one go, but none that is unseen, odd or new', async () => {
      const { agent, admin, support } = await gate.team();
      const all = await refunds(agent, [390, ...Array.from({ length: 60 }, (_, n) => 30 + (n % 2) * 10)]);
      const page = await open(admin, support);
      await link(page, 'Review together').click();
      await shows(page.locator('tbody tr').first(), 'far from the rest');
      await announces(page, /\b[1-9]\d? of 61 chosen.*Scroll to see \d+ more/);
      const [late] = await refunds(agent, [30]);

      for (const { id } of all.slice(1)) {
        const chosen = page.locator(`#${id} input:checked`);
        if ((await chosen.count()) > 0) continue;
        await page.locator(`#${id}`).evaluate((element) => element.scrollIntoView({ block: 'center' }));
        await chosen.waitFor();
      }
      await announces(page, /60 of 61 chosen. In all: amount 2,100/);
      await decide(button(page, 'Approve 60'));
      await announces(page, /60 votes counted/);
      expect((await support.list('?awaiting=me')).items.map(({ id }) => id)).toEqual([all[0].id, late.id]);
    });

    it('a call that can no longer run is left out of its group', async () => {
      const { agent, admin, support } = await gate.team();
      const [, , spent] = await refunds(agent, [31, 32, 33]);
      shop.addOrder({ id: spent.args.orderId, refunded: 1000 });
      const page = await open(admin, support);
      await link(page, 'Review together').click();
      await shows(page.locator(`#${spent.id}`), 'more than the amount left to refund');
      await announces(page, /2 of 2 chosen/);
    });

    it('the reader keeps their filter and place, and can skip', async () => {
      const { agent, admin, support } = await gate.team();
      await agent.propose('Edit', {});
      const [, second, third] = await refunds(agent, [31, 32, 33]);
      const page = await open(admin, support, '/?q=refund');
      await link(page, 'Refund 32').click();
      await shows(heading(page), 'Refund 32');
      await page.goBack();
      await eventually(() => page.evaluate('document.activeElement.pathname')).toBe(`/actions/${second.id}`);
      await page.keyboard.press('Enter');
      await link(page, 'Skip')
        .last()
        .and(page.locator(`[href$="${third.id}"]`))
        .click();
      await decide(button(page, 'Approve'));
      await link(page, 'Next action').click();
      await shows(heading(page), 'Refund 31');
    });

    it('History filters by reviewer, and says who decided', async () => {
      const { agent, admin, support, colleague } = await gate.team();
      const [first, second] = await refunds(agent, [31, 32]);
      await ok(support.reject(first));
      await ok(colleague.reject(second));
      const page = await open(admin, support, '/history');
      await field(page, 'Decided by').fill(colleague.id);
      await eventually(() => page.locator('.row').allInnerTexts()).toEqual([
        expect.stringMatching(/Refund 32.*(Approved|Rejected) by support-deputy/s),
      ]);
    });
  });

  describe('wrong decisions', () => {
    it('a second tap that lands on Approve pays nothing', async () => {
      const { agent, admin, support } = await gate.team();
      const [action] = await refunds(agent, [42]);
      const page = await open(admin, support, '/', phone);
      const startClock = await stopClock(page);
      await link(page, 'Refund 42').tap();
      const { x, y } = await button(page, 'Approve').boundingBox();
      await page.touchscreen.tap(x + 20, y + 20);
      await announces(page, /That press did nothing/);
      await sleep(1000);
      expect((await agent.read(action)).votes).toEqual([]);
      await startClock();
      await decide(button(page, 'Approve'), 'tap');
      expect((await agent.settled(action)).status).toBe('executed');
    });

    it('a second refund of an order shows fresh facts and the first', async () => {
      const { agent, admin, support } = await gate.team();
      const order = shop.addOrder();
      const [first, second] = [await agent.refund(order, 42), await agent.refund(order, 42)];
      await ok(support.approve(first));
      await agent.settled(first);
      const page = await open(admin, support, `/actions/${second.id}`);
      await shows(page, /other calls like this.\s+Refund 42[^\n]+\s+Executed/);
      await shows(page, /refunded\s+0\s+Changed since it was proposed\s+order.refunded\s+0\s+42/);
      await refunds(agent, [42, 42]);
      await link(page, 'Inbox').click();
      await link(page, 'Review together').click();
      await shows(page.locator(`#${second.id}`), 'in a recent call too');
    });

    it('like calls in different folders show where each would run', async () => {
      const { agent, admin, support } = await gate.team();
      const remove = (cwd: string) => agent.propose('run_command', { command: 'rm -r src' }, { cwd });
      const [, last] = [await remove('/tmp/a'), await remove('/home/shop'), await remove('/tmp/b')];
      const page = await open(admin, support);
      await link(page, 'Review together').click();
      await shows(page.locator(`#${last.id}`), '/home/shop');
    });

    it('no vote is invited on a call that a new policy blocks or asks about again, or from whom it is for', async () => {
      const { agent, admin, support } = await gate.team();
      const own = await agent.refund(shop.addOrder(), 42, { onBehalfOf: support.id });
      const over = await agent.refund(shop.addOrder(), 300);
      const edit = await agent.propose('Edit', {});
      const page = await open(admin, support);
      const row = ({ id }) => page.locator(`a[href="/actions/${id}"]`);
      await row(over).waitFor();
      onTestFinished(() => gate.setPolicy(withEdit));
      await gate.setPolicy((policy) => {
        ruleOf(policy, 'hard-limit').when = 'args.amount > 200';
        policy.tools.Edit = { risk: 'write', run: 'agent', args: { type: 'object' } };
      });
      for (const action of [over, edit]) await row(action).waitFor({ state: 'detached' });
      for (const [{ id }, words] of [
        [own, 'Somebody else has to approve'],
        [edit, 'definition is no longer the one that was judged'],
      ]) {
        await page.goto(`${originOf(gate)}/actions/${id}`);
        await shows(page, words);
        expect(await button(page, 'Approve').count()).toBe(0);
      }
      await link(page, 'See the new action').click();
      await decide(button(page, 'Approve'));
      await announces(page, /Waiting for the agent to run it. Approved by you/);
      const again = await agent.read({ id: (await agent.read(edit)).supersededBy });
      expect((await agent.post(again, 'claim', { nonce: unique('a-long-enough-nonce') })).body.status).toBe(
        'executing',
      );
      await gate.logged(await agent.read(again));
      await gate.anchor();
      expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
    });

    it('an older Manage dialog cannot bring a person back, and a role has no spaces', async () => {
      const { admin, support } = await gate.team();
      const page = await open(admin, admin, '/operations/principals');
      await button(page, `Manage ${support.id}`).click();
      await ok(admin.send('PATCH', `/v1/principals/${support.id}`, { disabled: true }));
      await button(page, 'Save').click();
      await announces(page, /has changed support-lead meanwhile/);
      expect((await support.send('GET', '/v1/me')).status).toBe(401);
      await field(page, 'Roles').fill('customer support');
      expect(await field(page, 'Roles').evaluate((input) => input.validity.patternMismatch)).toBe(true);
    });

    it('a tab shows nothing of the last person once another signs in', async () => {
      const [ours, theirs] = await Promise.all([gate.team(), gate.team()]);
      const [action] = await refunds(ours.agent, [42]);
      const page = await open(ours.admin, ours.support, `/actions/${action.id}`);
      const tab = await page.context().newPage();
      await tab.goto(await signInLink(theirs.admin, theirs.support));
      await shows(page, 'There is no such action');
      const headers = { 'secondkey-as': `${ours.tenant}/${ours.support.id}` };
      expect(await page.evaluate(async (init) => (await fetch('/v1/counts', init)).status, { headers })).toBe(
        401,
      );
    });
  });

  describe('what the page says', () => {
    it('a file edit is a diff, with words marked, the rest folded, and the run beside it', async () => {
      const { agent, admin, support } = await gate.team();
      const context = { runId: unique('run') };
      await agent.refund(shop.addOrder(), 5, context);
      const text = (sign) => `${'\tkeep();\r\n'.repeat(20)}\treturn a ${sign} b;\r\n`;
      const { id } = await agent.propose('Edit', { old_string: text('-'), new_string: text('+') }, context);
      const page = await open(admin, support, `/actions/${id}`);
      await shows(page, '14 unchanged lines');
      expect(await page.locator('mark').allInnerTexts()).toEqual(['-', '+']);
      expect(await page.locator('.escape').count()).toBe(0);
      await shows(page, /In the same run.*Refund 5/s);
    });

    it('a waiting call names its halt, and a seat that nobody can fill says so', async () => {
      const { agent, admin, support, finance } = await gate.team();
      await ok(admin.send('POST', '/v1/halts', { reason: 'The ledger is off' }));
      await ok(admin.send('PATCH', `/v1/principals/${finance.id}`, { disabled: true }));
      const [small, large] = await refunds(agent, [42, 450]);
      await ok(support.approve(small));
      const page = await open(admin, support, `/actions/${small.id}`);
      await shows(page, 'team-admin has halted it: The ledger is off');
      await page.goto(`${originOf(gate)}/actions/${large.id}`);
      await shows(page, 'Nobody can fill the seat for finance');
    });

    it("a half-typed comment outlasts the session and a colleague's vote", async () => {
      const { agent, admin, support, colleague } = await gate.team();
      const [action] = await refunds(agent, [42]);
      const page = await open(admin, support, `/actions/${action.id}`);
      await button(page, 'Reject').click();
      await field(page, 'Comment').fill('Ask for a pho');
      await page.context().clearCookies();
      await page.goto(await signInLink(admin, support, `/actions/${action.id}`));
      expect(await field(page, 'Comment').inputValue()).toBe('Ask for a pho');
      await ok(colleague.approve(action));
      await announces(page, /settled while you were typing.*Ask for a pho/s);
    });

    it('a halt and a new role show without a reload', async () => {
      const { agent, admin, finance } = await gate.team();
      await refunds(agent, [42]);
      const page = await open(admin, finance);
      await shows(page, 'You are all caught up');
      await admin.halt();
      await announces(page, /Halted: all calls/);
      await ok(admin.send('PATCH', `/v1/principals/${finance.id}`, { roles: ['support'] }));
      await shows(page, 'Refund 42');
    });

    it('a mistyped agent or tool halts nothing, and a bad filter says which', async () => {
      const { admin } = await gate.team();
      const page = await open(admin, admin, '/operations');
      await field(page, 'Reason').fill('Drill');
      for (const [label, words] of [
        ['Agent', /No agent .* matches typo, so nothing was halted/],
        ['Tool', /tool.* typo, so nothing was halted/],
      ]) {
        await page.getByLabel(label, { exact: true }).fill('typo');
        await button(page, 'Halt').click();
        await announces(page, words);
        await page.getByLabel(label, { exact: true }).clear();
      }
      await page.goto(`${originOf(gate)}/history?decidedBy=a+b`);
      await announces(page, /Check “Decided by”: use up to/);
    });

    it('a new spot check does not shift Acknowledge onto an unread call', async () => {
      await gate.setPolicy(({ tools }) => void (tools.issue_refund.sample = 1));
      const { agent, admin, support } = await gate.team();
      await agent.settled(await agent.refund(shop.addOrder(), 5));
      const page = await open(admin, support, '/spot-checks');
      const { x, y } = await button(page, 'Acknowledge').boundingBox();
      await button(page, 'Acknowledge').click({ trial: true });
      await stopClock(page);
      const shifted = link(page, 'Refund 6').waitFor();
      await agent.refund(shop.addOrder(), 6);
      await shifted;
      await page.mouse.click(x + 20, y + 10);
      await sleep(1000);
      expect((await support.list('?spotCheck=open')).items).toHaveLength(2);
    });

    it('an edit is called an approval only where it is one', async () => {
      const { agent, admin, support } = await gate.team();
      const [action] = await refunds(agent, [42]);
      const page = await open(admin, support, `/actions/${action.id}`);
      await button(page, 'Edit').click();
      await field(page, 'amount').fill('30');
      await shows(page, 'Sending this counts as your approval');
      await field(page, 'amount').fill('50');
      await shows(page, 'does not count as an approval');
    });

    it('a late receipt that contradicts a resolution is what the page says', async () => {
      const { agent, admin, support } = await gate.team();
      const action = await ok(support.approve(await agent.propose('run_command', {})));
      const nonce = unique('a-long-enough-nonce');
      await ok(agent.post(action, 'claim', { nonce }));
      await ok(agent.post(action, 'result', { nonce, outcome: 'unknown' }));
      await ok(admin.post(action, 'resolution', { outcome: 'failed' }));
      const page = await open(admin, admin, `/actions/${action.id}`);
      await announces(page, /Failed, with no effect/);
      await ok(agent.post(action, 'result', { nonce, outcome: 'executed' }));
      await announces(page, /It did take effect/);
    });

    it('the rejection rate leaves out what was cancelled', async () => {
      const { agent, admin, support } = await gate.team();
      const [approved, rejected, cancelled] = await refunds(agent, [31, 32, 33]);
      await Promise.all(
        [support.approve(approved), support.reject(rejected), agent.post(cancelled, 'cancel')].map(ok),
      );
      await shows(await open(admin, admin, '/operations'), /Rejection rate\s+issue_refund\s[^%]*50%/);
    });

    it('a mistyped address gets a page', async () => {
      const { admin, support } = await gate.team();
      const page = await open(admin, support);
      await page.goto(`${originOf(gate)}/histroy`);
      await shows(page, 'There is no such page');
      expect((await support.send('GET', '/v1/histroy')).body.code).toBe('not_found');
    });

    it('a vote whose answer was lost is not called lost', async () => {
      const { agent, admin, support } = await gate.team();
      const [action] = await refunds(agent, [42]);
      const page = await open(admin, support, `/actions/${action.id}`);
      await page.route('**/votes', (route) => route.fetch().then(() => route.abort()));
      await decide(button(page, 'Approve'));
      await announces(page, /Executed. Approved by you/);
      expect(await page.getByRole('alert').count()).toBe(0);
    });

    it('an emptied text argument stays, as empty text', async () => {
      const { agent, admin, support } = await gate.team();
      const action = await agent.propose('issue_refund', {
        orderId: shop.addOrder(),
        amount: 42,
        reason: 'Late',
      });
      const page = await open(admin, support, `/actions/${action.id}`);
      await button(page, 'Edit').click();
      await field(page, 'reason').fill('');
      await button(page, 'Send edit').click();
      await shows(page, 'Edited by support-lead');
      expect((await support.list()).items[0].args.reason).toBe('');
    });
  });
}
