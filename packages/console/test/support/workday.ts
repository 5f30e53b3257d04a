// Two reviewers in browsers, an agent and an admin, who all do what a seed says.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { seeded } from '../../../../test/faults/random.ts';
import { type Client, ok, type Team, type TestGate, unique } from '../../../../test/support/index.ts';
import { agrees } from './agreement.ts';
import { button, decide, eventually, field, heading, link } from './browser.ts';
import { signInLink } from './session.ts';

export interface Reviewer {
  person: Client;
  page: Page;
}

const fates = ['answered', 'answer lost', 'request lost'] as const;
const places = {
  Inbox: '/',
  History: '/history',
  Remembered: '/remembered',
  'People and agents': '/operations/principals',
};

export class Workday {
  /** What has been done, to be told if the test fails. */
  readonly story: string[] = [];
  readonly #gate: TestGate;
  readonly #team: Team;
  readonly #reviewers: Reviewer[];
  readonly #draw: (below: number) => number;
  /** Each vote that somebody meant, and whose request reached the gate. */
  readonly #meant: string[] = [];
  readonly #decks = new Map<readonly unknown[], unknown[]>();

  constructor(gate: TestGate, team: Team, reviewers: Reviewer[], seed: number) {
    this.#gate = gate;
    this.#team = team;
    this.#reviewers = reviewers;
    this.#draw = seeded('workday', seed);
  }

  async run(): Promise<void> {
    const { steps } = this;
    const names = [...Object.keys(steps), 'together', 'together', 'singly'];
    for (const _ of names) {
      const [name, reviewer] = [this.#deal(names), this.#pick(this.#reviewers)];
      this.story.push(`${name} (${reviewer.person.id})`);
      await steps[name](reviewer);
      await this.#check();
    }
    for (const place of Object.keys(places)) {
      await Promise.all(this.#reviewers.map(({ page }) => this.#go(page, place)));
      await this.#check();
    }
  }

  readonly steps = {
    propose: () => this.#propose(1 + this.#draw(3)),

    cancel: async ({ person }: Reviewer) => {
      await ok(this.#team.agent.post(this.#pick(await this.#waiting(person, 1)), 'cancel'));
    },

    singly: async ({ person, page }: Reviewer) => {
      const { id } = this.#pick(await this.#waiting(person, 1));
      await this.#go(page, 'Inbox');
      await page.locator(`a[href="/actions/${id}"]`).click();
      await agrees(page, person);
      const decision = this.#pick(['approve', 'reject']);
      if (decision === 'reject') {
        await button(page, 'Reject').click();
        await field(page, 'Comment').fill('Not this one');
      }
      const press = button(page, decision === 'approve' ? 'Approve' : 'Send rejection');
      if (await this.#send(page, press)) this.#meant.push(`${id} ${person.id} ${decision}`);
      else if (decision === 'reject') await this.#discard(page);
    },

    together: async (reviewer: Reviewer) => {
      const { person, page } = reviewer;
      const ids = (await this.#waiting(person, 4)).map(({ id }) => id);
      await this.#go(page, 'Inbox');
      await agrees(page, person);
      await link(page, 'Review together').first().click();
      const rows = page.getByRole('row').filter({ has: page.getByRole('checkbox') });
      const boxOf = (id) => rows.filter({ has: page.locator(`[href$="${id}"]`) }).getByRole('checkbox');
      // An earlier table takes in later calls only when it is asked to.
      await eventually(async () => {
        await button(page, 'Add to the table').evaluateAll((offers) => offers[0]?.click());
        return rows.count();
      }).toBe(ids.length);
      const unticked = new Set([this.#pick(ids), this.#pick(ids)]);
      // A row may tick itself just before it is clicked.
      for (const id of ids) await eventually(() => boxOf(id).check()).toBeUndefined();
      for (const id of unticked) await boxOf(id).uncheck();

      await this.#deal(this.#detours)(reviewer);
      const chosen = ids.filter((id) => !unticked.has(id));
      const approve = button(page, `Approve ${chosen.length}`);
      if (await this.#send(page, approve))
        this.#meant.push(...chosen.map((id) => `${id} ${person.id} approve`));
    },

    wander: ({ page }: Reviewer) => this.#go(page, this.#pick(Object.keys(places))),

    back: async ({ page }: Reviewer) => {
      await this.#go(page, 'History');
      await this.#go(page, 'Inbox');
      await this.#propose(1);
      await page.goBack();
    },

    reload: ({ page }: Reviewer) => page.reload(),

    endSession: (reviewer: Reviewer) => this.#signInAgain(reviewer),

    halt: async () => {
      const { admin } = this.#team;
      await ok(admin.send('POST', '/v1/halts', { reason: unique('reason') }));
      await this.#check();
      const { items } = await ok(admin.send('GET', '/v1/halts'));
      if (this.#draw(2)) await ok(admin.send('DELETE', `/v1/halts/${items[0].id}`));
    },

    revoke: async ({ person, page }: Reviewer) => {
      await Promise.all(this.#reviewers.map((each) => this.#go(each.page, 'Remembered')));
      for (const runId of [unique('run'), unique('run')]) {
        const action = await this.#team.agent.propose('send_reminder', {}, { runId });
        const vote = { decision: 'approve', payloadHash: action.payloadHash, remember: true };
        await ok(person.post(action, 'votes', vote));
        this.#meant.push(`${action.id} ${person.id} approve`);
      }
      await this.#check();
      const count = async () => (await ok(person.send('GET', '/v1/remembered'))).items.length;
      const before = await count();
      const hasArrived = await this.#send(page, button(page, /^Revoke/).first());
      expect(await count()).toBe(before - Number(hasArrived));
    },

    role: async ({ person }: Reviewer) => {
      for (const role of ['finance', 'support']) {
        await ok(this.#team.admin.send('PATCH', `/v1/principals/${person.id}`, { roles: ['admin', role] }));
        await this.#check();
      }
    },

    policy: async ({ person }: Reviewer) => {
      const doomed = await this.#team.agent.refund(this.#gate.shop.addOrder(), 60);
      await this.#gate.setPolicy(({ tools }) => {
        tools.save_note.mode = 'observe';
        tools.issue_refund.rules.push({
          id: 'less',
          when: 'args.amount > 50',
          verdict: 'block',
          reason: 'x',
        });
      });
      await eventually(async () => (await person.read(doomed)).status).toBe('blocked');
    },
  };

  /** What may come between choosing and voting. */
  readonly #detours = [
    async ({ page }: Reviewer) => {
      this.story.push('  opens a row, and goes back');
      await link(page.getByRole('table'), /^Open/).first().click();
      await heading(page).filter({ hasText: 'Refund' }).waitFor();
      await page.goBack();
    },
    async ({ page }: Reviewer) => {
      this.story.push('  reloads');
      await page.reload();
    },
    (reviewer: Reviewer) => this.#signInAgain(reviewer),
  ];

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#draw(items.length)];
  }

  /** Gives each item once before any comes again, so that a short run meets them all. */
  #deal<Item>(items: readonly Item[]): Item {
    if (!this.#decks.get(items)?.length) this.#decks.set(items, [...items]);
    const deck = this.#decks.get(items);
    return deck.splice(this.#draw(deck.length), 1)[0];
  }

  async #check(): Promise<void> {
    await Promise.all(this.#reviewers.map(({ page, person }) => agrees(page, person)));
    const { items } = await this.#team.admin.list('?limit=200');
    const cast = items.flatMap(({ id, votes }) => votes.map(({ by, decision }) => `${id} ${by} ${decision}`));
    expect(new Set(cast)).toEqual(new Set(this.#meant));
  }

  async #propose(count: number): Promise<void> {
    for (let made = 0; made < count; made++)
      await this.#team.agent.refund(this.#gate.shop.addOrder(), 30 + this.#draw(20));
  }

  /** The refunds that wait for a person, after the agent has made them at least so many. */
  async #waiting(person: Client, count: number) {
    const read = async () => (await person.list('?awaiting=me&tool=issue_refund')).items;
    await this.#propose(count - (await read()).length);
    return read();
  }

  async #go(page: Page, place: string): Promise<void> {
    if (place === 'People and agents') await link(page, 'Operations').first().click();
    await link(page.getByRole('navigation'), place).click();
    await page.waitForURL(({ pathname }) => pathname === places[place]);
  }

  async #signInAgain({ person, page }: Reviewer): Promise<void> {
    this.story.push('  whose session ends');
    const { pathname, search } = new URL(page.url());
    await page.evaluate(() => fetch('/auth/sign-out', { method: 'POST' }));
    await this.#propose(1);
    await heading(page).filter({ hasText: 'Sign in' }).waitFor();
    await page.goto(await signInLink(this.#team.admin, person, pathname + search));
    await page.waitForURL((url) => url.pathname === pathname);
  }

  async #discard(page: Page): Promise<void> {
    await page.keyboard.press('Escape');
    await button(page, /^Discard/).click();
  }

  /** Presses a button whose request meets some fate, and says whether that reached the gate. */
  async #send(page: Page, target): Promise<boolean> {
    const fate = this.#deal(fates);
    this.story.push(`  ${fate}`);
    let isMet = false;
    const isChange = ({ pathname }: URL) => /\/votes$|\/remembered\/./.test(pathname);
    await page.route(isChange, async (route) => {
      const response = fate === 'request lost' ? undefined : await route.fetch();
      await (fate === 'answered' ? route.fulfill({ response }) : route.abort());
      isMet = true;
    });
    await decide(target);
    await eventually(() => isMet).toBe(true);
    await page.unroute(isChange);
    const alerts = page.getByRole('alert');
    if (fate === 'request lost') await alerts.first().waitFor();
    else await eventually(() => alerts.allInnerTexts()).toEqual([]);
    return fate !== 'request lost';
  }
}
