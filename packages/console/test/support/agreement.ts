import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { type Client, ok } from '../../../../test/support/index.ts';
import { eventually, link } from './browser.ts';

const itemsOf = async (client: Client, path: string) => (await ok(client.send('GET', path))).items;
const main = (page: Page) => page.getByRole('main');

/** The rows that lead to an action, by its id, with what each says. */
const rowsOf = (page: Page, role: 'listitem' | 'row') =>
  main(page)
    .getByRole(role)
    .evaluateAll((rows) =>
      rows.flatMap((row) => {
        const id = row.querySelector('a[href^="/actions/"]')?.pathname.split('/').at(-1);
        return id ? [{ id, text: row.innerText, isTicked: row.querySelector(':checked') !== null }] : [];
      }),
    );

const words = {
  pending: /Pending/,
  approved: /Approved/,
  executed: /Executed/,
  rejected: /Rejected/,
  blocked: /Blocked/,
  cancelled: /Cancelled/,
  superseded: /Superseded|Asked again/,
};
/** A status that passes by itself matches nothing, so the comparison waits for the next. */
const saying = (status: string) => expect.stringMatching(words[status] ?? /(?!)/);

/** For each page, what it shows and what the API says that it should. */
const pages = {
  async '/'(page, person) {
    const { items } = await person.list('?awaiting=me');
    return [(await rowsOf(page, 'listitem')).map(({ id }) => id), items.map(({ id }) => id)];
  },
  async '/history'(page, person) {
    const { items } = await person.list();
    return [
      (await rowsOf(page, 'listitem')).map(({ id, text }) => [id, text]),
      items.map(({ id, status }) => [id, saying(status)]),
    ];
  },
  async '/remembered'(page, person) {
    const items = await itemsOf(person, '/v1/remembered');
    return [(await rowsOf(page, 'listitem')).map(({ id }) => id), items.map(({ action }) => action)];
  },
  async '/operations/principals'(page, person) {
    const items = await itemsOf(person, '/v1/principals');
    const rows = await main(page).getByRole('listitem').allInnerTexts();
    const roles = ['admin', 'support', 'finance'];
    const rolesIn = (text) => roles.filter((role) => text.split(/[\s,]+/).includes(role));
    return [rows.map(rolesIn), items.map((each) => rolesIn(each.roles.join()))];
  },
  async '/together'(page, person) {
    const { items } = await person.list('?awaiting=me');
    const rows = await rowsOf(page, 'row');
    const ended = rows.filter(({ id }) => !items.some((each) => each.id === id));
    const actions = await Promise.all(ended.map((row) => person.read(row)));
    return [
      ended.map(({ text, isTicked }) => [text, isTicked]),
      actions.map(({ status }) => [status === 'pending' ? expect.anything() : saying(status), false]),
    ];
  },
  async '/actions'(page, person) {
    const action = await person.read({ id: page.url().split('/').at(-1) });
    const { items } = await person.list('?awaiting=me');
    const header = main(page).locator('header', { has: page.getByRole('heading', { level: 1 }) });
    const mayApprove = await header.getByRole('button', { name: 'Approve', exact: true }).isVisible();
    return [
      [await header.innerText(), mayApprove],
      [saying(action.status), items.some(({ id }) => id === action.id)],
    ];
  },
};

async function shell(page: Page, person: Client) {
  const { awaiting } = await ok(person.send('GET', '/v1/counts'));
  const halts = await itemsOf(person, '/v1/halts');
  const { observing } = await ok(person.send('GET', '/v1/observing'));
  const text = await main(page).innerText();
  const inbox = await link(page.getByRole('navigation', { name: 'Main' }), 'Inbox').innerText();
  return [
    {
      awaiting: Number(/\d+/.exec(inbox) ?? 0),
      halts: text.match(/^Halted: .*/gm) ?? [],
      isObserving: text.includes('Observed and not enforced'),
      isInDoubt: /out of date/.test(text) || (await page.getByLabel('Loading').count()) > 0,
    },
    {
      awaiting,
      halts: halts.map(({ by, reason }) => expect.stringContaining(`${by} gave the reason: ${reason}`)),
      isObserving: observing !== null,
      isInDoubt: false,
    },
  ];
}

/** Waits, without touching the page, until it says what the API says to the same person. */
export async function agrees(page: Page, person: Client): Promise<void> {
  await eventually(async () => {
    const path = new URL(page.url()).pathname.replace(/^\/actions\/.*/, '/actions');
    for (const compare of [shell, pages[path]]) {
      const [shown, wanted] = await compare(page, person);
      expect(shown, `${person.id} on ${path}`).toEqual(wanted);
    }
    return true;
  }).toBe(true);
}
