import { expect, it } from 'vitest';
import { heading, link, shows, useBrowser } from './support/browser.ts';
import { originOf, useGate } from './support/session.ts';

/** SECONDKEY_TEST_PENDING=10000 gives the figure in the docs. */
const pending = Number(process.env.SECONDKEY_TEST_PENDING ?? 300);
const lanes = 100;

const gate = useGate();
const { open } = useBrowser(() => [originOf(gate)]);

it('a long inbox loads one page, and a burst of proposals does not make it load again and again', {
  timeout: 300_000,
}, async () => {
  const { agent, admin, support } = await gate.team();
  const propose = (count) =>
    Promise.all(
      Array.from({ length: lanes }, async (_, lane) => {
        for (let n = lane; n < count; n += lanes) await agent.propose('run_command', { command: `job-${n}` });
      }),
    );
  await propose(pending);

  const page = await open(admin, support, '/account');
  let requests = 0;
  page.on('request', () => requests++);
  const start = performance.now();
  await link(page, 'Inbox').first().click();
  await shows(page, 'job-');
  console.log(`inbox with ${pending} pending: ${Math.round(performance.now() - start)} ms`);
  expect(await heading(page).innerText()).toContain('Inbox');
  expect(await page.getByRole('main').getByRole('link').count()).toBeLessThan(250);

  requests = 0;
  await propose(300);
  expect(requests).toBeLessThan(60);
});
