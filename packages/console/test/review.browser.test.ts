import { describe, expect, it } from 'vitest';
import { ok, unique } from '../../../test/support/index.ts';
import {
  announces,
  button,
  decide,
  eventually,
  field,
  heading,
  link,
  press,
  shows,
  type,
  useBrowser,
} from './support/browser.ts';
import { originOf, useGate } from './support/session.ts';

const gate = useGate();
const { shop } = gate;
const { open } = useBrowser(() => [originOf(gate)]);

/** A refund of a team of its own, open in front of its support lead. */
async function review(amount: number, context?) {
  const team = await gate.team();
  const orderId = shop.addOrder({ paid: 987 });
  const action = await team.agent.refund(orderId, amount, context);
  const page = await open(team.admin, team.support, `/actions/${action.id}`);
  return { ...team, orderId, action, page };
}

const paid = (orderId: string) => shop.effectsWith(orderId).map(({ body }) => JSON.parse(body).amount);
const preview = (page) => page.getByRole('region', { name: 'Preview' });

describe('the review page', () => {
  it('shows what a decision needs, and Approve pays once', async () => {
    const { agent, action, orderId, page } = await review(42, { userRequest: 'My kettle leaks' });
    await shows(heading(page), `Refund 42 USD on order ${orderId}`);
    for (const text of ['987', 'money leaves the business', 'My kettle leaks']) await shows(page, text);

    await button(page, 'Approve').dblclick();
    await announces(page, /executed/i);
    expect((await agent.read(action)).votes).toMatchObject([{ by: 'support-lead', decision: 'approve' }]);
    expect(paid(orderId)).toEqual([42]);
  });

  it('previews an edit, shows what changes, and pays the new amount', async () => {
    const { agent, action, orderId, page } = await review(142);
    await button(page, 'Edit').click();
    await field(page, 'amount').fill('600');
    await shows(preview(page), 'over the hard limit');
    await field(page, 'amount').fill('37');
    await shows(preview(page), 'money leaves the business');
    await shows(page.locator('del'), '142');
    await shows(page.locator('ins'), '37');
    expect((await agent.read(action)).status).toBe('pending');

    await button(page, 'Send edit').click();
    await shows(heading(page), 'Refund 37 USD');
    await announces(page, /executed/i);
    expect((await agent.read(action)).status).toBe('superseded');
    expect(paid(orderId)).toEqual([37]);
  });

  it('takes a rejection to the agent, with its comment', async () => {
    const { agent, action, orderId, page } = await review(42);
    await button(page, 'Reject').click();
    await field(page, 'Comment').fill('Ask for a photo first');
    await button(page, 'Send rejection').click();
    await announces(page, /rejected/i);
    expect(await agent.read(action)).toMatchObject({
      status: 'rejected',
      message: expect.stringContaining('Ask for a photo first'),
    });
    expect(paid(orderId)).toEqual([]);
  });

  it('waits for both people of a quorum', async () => {
    const { admin, agent, finance, action, orderId, page } = await review(450);
    const second = await open(admin, finance, `/actions/${action.id}`);
    await decide(button(page, 'Approve'));
    await shows(second, 'support-lead');
    await button(page, 'Approve').waitFor({ state: 'hidden' });
    expect((await agent.read(action)).status).toBe('pending');
    expect(paid(orderId)).toEqual([]);

    await decide(button(second, 'Approve'));
    for (const each of [page, second]) await announces(each, /executed/i);
    expect(paid(orderId)).toEqual([450]);
  });

  it('takes the buttons away when the action expires', async () => {
    const { admin, agent, support } = await gate.team();
    const page = await open(admin, support);
    const orderId = shop.addOrder();
    await agent.propose('urgent_refund', { orderId, amount: 42 });
    await link(page, orderId).click();
    await button(page, 'Approve').waitFor();
    await announces(page, /expired/i);
    expect(await button(page, 'Approve').count()).toBe(0);
    expect(paid(orderId)).toEqual([]);
  });

  it('tells the loser of a race what was decided, and by whom', async () => {
    const { colleague, action, orderId, page } = await review(42);
    await page.route('**/votes', async (route) => {
      await ok(colleague.reject(action, 'Refunded by hand'));
      await route.continue();
    });
    const refusal = page.waitForResponse('**/votes');
    await decide(button(page, 'Approve'));
    expect((await refusal).status()).toBe(409);
    await announces(page, /rejected/i);
    for (const text of ['support-deputy', 'Refunded by hand']) await shows(page, text);
    expect(await button(page, 'Approve').count()).toBe(0);
    expect(paid(orderId)).toEqual([]);
  });

  it('offers no vote on arguments that do not match the hash', async () => {
    const { action, page } = await review(42);
    await page.route(`**/v1/actions/${action.id}`, (route) =>
      route.fulfill({ json: { ...action, args: { ...action.args, amount: 4 } } }),
    );
    await page.reload();
    await announces(page, /does not match its hash/);
    for (const name of ['Approve', 'Edit', 'Reject']) expect(await button(page, name).count()).toBe(0);
  });

  it('names what is wrong with a number, and does not round it', async () => {
    const { page } = await review(42);
    await button(page, 'Edit').click();
    for (const [typed, problem] of [
      ['1,200', 'Enter a number'],
      ['30.00000000000000001', 'more digits'],
      ['', 'required'],
    ]) {
      await field(page, 'amount').fill(typed);
      await shows(page, problem);
      expect(await button(page, 'Send edit').isDisabled()).toBe(true);
    }
  });

  it('shows a long argument to its end, with hidden characters and tags as text', async () => {
    const { admin, agent, support } = await gate.team();
    const subject = unique('subject');
    const last = 'a\u200Bb \u202Ec \u001B[2J <b>bold</b><img src=x> THE-END';
    const body = [...Array.from({ length: 39 }, () => 'pad '.repeat(32)), last].join('\n');
    const args = { to: 'customer@example.com', subject, body };
    const action = await agent.propose('send_email', args, { userRequest: last.replace('THE-END', '') });
    const page = await open(admin, support, `/actions/${action.id}`, {
      viewport: { width: 390, height: 800 },
    });

    await shows(page, /a\\u200Bb \\u202Ec \\u001B\[2J <b>bold<\/b><img src=x> THE-END/i);
    const text = await page.locator('body').innerText();
    expect(['\u200B', '\u202E', '\u001B'].filter((hidden) => text.includes(hidden))).toEqual([]);
    expect(await page.locator('b:text-is("bold"), img[src=x]').count()).toBe(0);
    expect(await page.evaluate(isReadable, 'THE-END')).toBe(true);

    await decide(button(page, 'Approve'));
    await announces(page, /executed/i);
    expect(shop.effectsWith(subject).map((call) => JSON.parse(call.body))).toEqual([args]);
  });

  it('sets a command in fixed width, and adds no word to it', async () => {
    const { admin, agent, support } = await gate.team();
    const action = await agent.propose('run_command', { command: 'git push origin main' });
    const page = await open(admin, support, `/actions/${action.id}`);
    const look = await page.locator('dd', { hasText: /^git push origin main$/ }).evaluate((element) => ({
      font: getComputedStyle(element.firstElementChild).fontFamily,
      added: getComputedStyle(element, '::after').content,
    }));
    expect(look).toEqual({ font: expect.stringContaining('monospace'), added: 'none' });
  });

  it('leaves an argument that was not edited exactly as it was', async () => {
    const { admin, agent, support } = await gate.team();
    const args = { to: 'customer@example.com', subject: ' a\u200B\nb ', body: 'one\r\ntwo\u202E\\n' };
    const action = await agent.propose('send_email', args);
    const page = await open(admin, support, `/actions/${action.id}`);
    await button(page, 'Edit').click();
    await page.getByRole('textbox', { name: /^to\b/ }).fill('other@example.com');
    await button(page, 'Send edit').click();
    const { supersededBy } = await agent.settled(action);
    expect((await agent.read({ id: supersededBy })).args).toEqual({ ...args, to: 'other@example.com' });
  });
});

/** In the page: whether scrolling the window alone brings the words into view, with nothing over them. */
function isReadable(words: string): boolean {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    const start = node.textContent.indexOf(words);
    if (start < 0) continue;
    const range = new Range();
    range.setStart(node, start + words.length - 1);
    range.setEnd(node, start + words.length);
    scrollBy(0, range.getBoundingClientRect().y - innerHeight / 2);
    const { x, y, width, height } = range.getBoundingClientRect();
    if (document.elementFromPoint(x + width / 2, y + height / 2) === node.parentElement) return true;
  }
  return false;
}

describe('the inbox', () => {
  it('is two keys away once a batch is decided', async () => {
    const { admin, agent, support } = await gate.team();
    for (const amount of [31, 32, 33]) await agent.refund(shop.addOrder(), amount);
    const page = await open(admin, support);
    await press(link(page, 'Review together'));
    await press(button(page, 'Approve 3'));
    await shows(page.locator('[role=status]:focus'), '3 votes counted');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await shows(page, 'You are all caught up');
  });

  it('gains and loses actions live, soonest deadline first, and only those I can decide', async () => {
    const { admin, agent, support, colleague, finance } = await gate.team();
    const [page, financePage] = await Promise.all([open(admin, support), open(admin, finance)]);
    const [small, large, urgent] = [shop.addOrder(), shop.addOrder(), shop.addOrder()];
    const orders = async (of) =>
      (await link(of, /on order/).allInnerTexts()).map((row) => /order\w+/.exec(row)[0]);
    const lists = (of, expected) => eventually(() => orders(of)).toEqual(expected);

    const action = await agent.refund(small, 42);
    await agent.refund(large, 450);
    await lists(page, [small, large]);
    await lists(financePage, [large]);
    await agent.propose('urgent_refund', { orderId: urgent, amount: 42 });
    await lists(page, [urgent, small, large]);
    await ok(colleague.approve(action));
    await lists(page, [large]);
  });

  it('reads one page a second at most while actions pour in, and shows more on request', async () => {
    const { admin, agent, support } = await gate.team();
    const page = await open(admin, support);
    const reads = { '/v1/actions': 0, '/v1/emergencies': 0 };
    page.on('request', (request) => {
      if (request.url().includes('awaiting=me')) reads[new URL(request.url()).pathname] += 1;
    });
    const start = Date.now();
    await Promise.all(Array.from({ length: 60 }, () => agent.refund(shop.addOrder(), 42)));
    await shows(page, '60 actions wait');
    for (const count of Object.values(reads))
      expect(count).toBeLessThanOrEqual(2 + (Date.now() - start) / 1000);

    await eventually(() => link(page, /on order/).count()).toBe(50);
    await button(page, 'Show more').click();
    await eventually(() => link(page, /on order/).count()).toBe(60);
  });

  it('has a history that can be searched', async () => {
    const { admin, agent, support } = await gate.team();
    const [wanted, other] = [shop.addOrder(), shop.addOrder()];
    for (const orderId of [wanted, other]) await ok(support.reject(await agent.refund(orderId, 42)));
    const page = await open(admin, support, '/history');
    await link(page, other).waitFor();
    await page.getByRole('searchbox').fill(wanted);
    await link(page, other).waitFor({ state: 'hidden' });
    await link(page, wanted).click();
    await shows(heading(page), wanted);
  });
});

describe('by keyboard alone', () => {
  it('a rollback is asked for, and leads back to what it undoes', async () => {
    const { admin, agent, support, colleague } = await gate.team();
    const granted = await agent.settled(await agent.propose('grant_access', { user: unique('user') }));
    const page = await open(admin, support, `/actions/${granted.id}`);
    await press(button(page, 'Undo'));
    await press(button(page, 'Ask for it'));
    await shows(page, 'This is a rollback of');
    await press(link(page, 'an earlier action'));
    await shows(page, 'Someone asked for a rollback');
    await ok(colleague.approve((await colleague.list('?awaiting=me')).items[0]));
    await shows(page, 'This was undone by a rollback');
    expect(await button(page, 'Undo').count()).toBe(0);
  });

  /** From the inbox to the button of that name on a new refund. */
  async function begin(name: string) {
    const { admin, agent, support } = await gate.team();
    const orderId = shop.addOrder();
    const action = await agent.refund(orderId, 42);
    const page = await open(admin, support);
    await press(link(page, orderId));
    await press(button(page, name));
    return { agent, action, orderId, page };
  }

  it('j, k and / move through the inbox, a dialog gives the focus back, and a vote leads on', async () => {
    const { admin, agent, support } = await gate.team();
    const [first, second] = [shop.addOrder(), shop.addOrder()];
    for (const orderId of [first, second]) await agent.refund(orderId, 42);
    const page = await open(admin, support);
    const hit = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await link(page, second).waitFor();
    await hit('/');
    expect(await page.locator(':focus').getAttribute('type')).toBe('search');
    await hit('Enter', 'j', 'j', 'k', 'ArrowDown', 'Enter');
    await shows(heading(page), second);

    await press(button(page, 'Reject'));
    await hit('Escape');
    await shows(page.locator('button:focus'), 'Reject');
    await press(button(page, 'Approve'));
    await announces(page, /executed/i);
    await press(link(page, 'Next action'));
    await shows(heading(page), first);
  });

  it('a refund is approved', async () => {
    const { orderId, page } = await begin('Approve');
    await announces(page, /executed/i);
    expect(paid(orderId)).toEqual([42]);
  });

  it('a refund is rejected', async () => {
    const { agent, action, page } = await begin('Reject');
    await type(field(page, 'Comment'), 'Ask for a photo, or a receipt');
    await press(button(page, 'Send rejection'));
    expect((await agent.settled(action)).votes).toMatchObject([
      { decision: 'reject', comment: 'Ask for a photo, or a receipt' },
    ]);
  });

  it('a refund is edited', async () => {
    const { orderId, page } = await begin('Edit');
    await type(field(page, 'amount'), '30.5');
    await shows(preview(page), 'money leaves the business');
    await press(button(page, 'Send edit'));
    await announces(page, /executed/i);
    expect(paid(orderId)).toEqual([30.5]);
  });
});
