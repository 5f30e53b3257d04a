// The browsers talk to one replica, and everybody else to another.
import { afterAll, beforeAll, expect, inject, it, onTestFailed } from 'vitest';
import { addTeam } from '../../../test/support/client.ts';
import { Client, ok, TestGate } from '../../../test/support/index.ts';
import { announces, button, eventually, link, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';
import { Workday } from './support/workday.ts';

const gate = new TestGate('kafka', inject('servers'));
let copy;
beforeAll(async () => {
  await gate.open({ start: false });
  copy = await gate.copyOf('approval', { SECONDKEY_PUBLIC_URL: originOf(gate) });
  await Promise.all([gate.start(), copy.start()]);
});
afterAll(async () => {
  await copy?.stop('SIGKILL');
  await gate.close();
});
const { open } = useBrowser(() => [originOf(gate)]);
const newTeam = () => addTeam(new Client(copy.url, gate.root.id, gate.root.token));

/** The reading that comes every 15 s is then later than a test waits, so only news can change the page. */
const slowClock = (page) =>
  page.evaluate(
    'void (Date.now = ((now, start) => () => start + (now() - start) * 0.4)(Date.now, Date.now()))',
  );

it("a colleague's change shows at once, and a halt with its reason and author as text", async () => {
  const { admin, finance } = await newTeam();
  const page = await open(admin, admin, '/operations/principals');
  await shows(page, 'finance-lead');
  await slowClock(page);
  await ok(admin.send('POST', '/v1/halts', { reason: '<b>The ledger</b> is off' }));
  await announces(page, /Halted: all calls.*team-admin gave the reason: <b>The ledger<\/b> is off/);
  for (const role of ['payroll', 'legal']) {
    await ok(admin.send('PATCH', `/v1/principals/${finance.id}`, { roles: [role] }));
    await shows(page, role);
  }
});

it('policy versions follow a new policy, and People the end of cover', async () => {
  const { root } = gate;
  const dana = await root.addPrincipal({ id: 'dana', kind: 'person' });
  const page = await open(root, root, '/operations/policy');
  await shows(page, `Version ${(await gate.setPolicy()).slice(0, 12)}, in force`);

  await link(page, 'People and agents').click();
  await shows(page, 'dana');
  // The end is moved on until the page has shown it.
  await eventually(async () => {
    const until = new Date(Date.now() + 3000).toISOString();
    await ok(root.send('POST', `/v1/principals/${dana.id}/cover`, { role: 'payroll', until }));
    return page.getByRole('main').innerText();
  }).toContain('payroll');
  await page.getByText('payroll').first().waitFor({ state: 'detached' });
});

it("the stream tells of a tenant's own changes and of a new policy, and of nothing else", async () => {
  const [ours, theirs] = await Promise.all([newTeam(), newTeam()]);
  await gate.setPolicy();
  const closed = new AbortController();
  async function follow({ token }) {
    const init = { headers: { authorization: `Bearer ${token}` }, signal: closed.signal };
    const { body } = await fetch(`${gate.url}/v1/events?with=standing`, init);
    let text = '';
    const collect = new WritableStream({ write: (chunk) => void (text += chunk) });
    body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(collect)
      .catch(() => {});
    return () => text.split('event: standing\ndata: {}\n').length - 1;
  }
  const [toldUs, toldThem] = await Promise.all([follow(ours.support), follow(theirs.support)]);
  await eventually(() => Math.min(toldUs(), toldThem())).toBeGreaterThan(0);

  // A replica's announcement of its policy concerns everyone and may fall in any round, but not in all.
  await eventually(async () => {
    const [us, them] = [toldUs(), toldThem()];
    const resume = await theirs.admin.halt();
    await eventually(toldThem).toBeGreaterThan(them);
    await resume();
    await eventually(toldThem).toBeGreaterThan(them + 1);
    return toldUs() - us;
  }).toBe(0);
  const before = toldUs();
  await gate.setPolicy();
  await eventually(toldUs).toBeGreaterThan(before);
  closed.abort();
});

it('a read that fails does not look like an empty list, or like the present', async () => {
  const { admin, agent, support } = await newTeam();
  const page = await open(admin, support);
  await shows(page, 'You are all caught up');
  const lists = /\/v1\/(actions|halts)(\?|$)/;
  await page.route(lists, (route) => route.abort());
  await agent.refund(gate.shop.addOrder(), 42);
  await announces(page, /cannot be read just now, and may be missing or out of date/);
  await button(page, 'Try again').waitFor();
  expect(await page.getByText('You are all caught up').count()).toBe(0);
  await page.unroute(lists);
  await link(page, 'Refund 42').waitFor();
  await page.getByText('out of date').waitFor({ state: 'detached' });
});

it('a tab catches up after it was hidden, and after its stream was lost', async () => {
  const { admin, agent, support } = await newTeam();
  const page = await open(admin, support);
  await shows(page, 'You are all caught up');
  await slowClock(page);
  const setHidden = (value) =>
    page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${value}, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'))`);
  await setHidden(true);
  await agent.refund(gate.shop.addOrder(), 42);
  await page.route('**/v1/events*', (route) => route.abort());
  await setHidden(false);
  await link(page, 'Refund 42').waitFor();
  await announces(page, /Reconnecting. This page may be out of date/);
  await agent.refund(gate.shop.addOrder(), 43);
  await page.unroute('**/v1/events*');
  await link(page, 'Refund 43').waitFor();
  await page.getByText('Reconnecting').waitFor({ state: 'detached' });
});

const [first, last = first] = (process.env.SECONDKEY_CONSOLE_SEEDS ?? '1').split('-').map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

it.each(seeds)(
  'every page comes to agree with the API, and only chosen calls are voted on: seed %i',
  { timeout: 300_000 },
  async (seed) => {
    await gate.setPolicy();
    const team = await newTeam();
    const reviewers = await Promise.all(
      [team.support, team.colleague].map(async (person) => {
        await ok(team.admin.send('PATCH', `/v1/principals/${person.id}`, { roles: ['admin', 'support'] }));
        return {
          person,
          page: await open(team.admin, person, '/', { viewport: { width: 1280, height: 1600 } }),
        };
      }),
    );
    const day = new Workday(gate, team, reviewers, seed);
    onTestFailed(() => console.error(day.story.join('\n')));
    await day.run();
  },
);
