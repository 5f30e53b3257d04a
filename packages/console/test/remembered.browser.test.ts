import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestGate } from '../../../test/support/index.ts';
import { announces, button, decide, link, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';

const gate = new TestGate('dev');
beforeAll(() =>
  gate.open({
    policy: readFileSync(new URL('../../../examples/coding-agents.yaml', import.meta.url), 'utf8'),
  }),
);
afterAll(() => gate.close());
const { open } = useBrowser(() => [originOf(gate)]);

test('a developer sees why a command asks, remembers an approval, and later revokes it', async () => {
  const agent = await gate.root.addPrincipal({ id: 'claude', kind: 'agent' });
  const dana = await gate.root.addPrincipal({ id: 'dana', kind: 'person', roles: ['developer'] });
  const run = (command) => agent.propose('Bash', { command }, { runId: 'one', workspace: '/app' });

  const first = await run('cd src && ls -la && pytest -x tests/test_cart.py | tail -5');
  const page = await open(gate.root, dana, `/actions/${first.id}`);
  await shows(page.locator('.parts').first(), /^pytest -x tests\/test_cart.py\s+runs code\s+Runs code/);
  await shows(page, 'For 30 days, any number of later calls by claude');
  await decide(button(page, 'Approve and remember'));
  await announces(page, /Approved by you, and remembered/);

  const covered = await run('python -m pytest');
  await page.goto(`${originOf(gate)}/actions/${covered.id}`);
  await shows(page, 'Nobody was asked. dana approved an earlier call');
  await link(page, 'Operations').click();
  await shows(
    page.getByRole('region', { name: 'Reviews by rule' }),
    /runs-code Bash\s+1\s+0\s+0\s+0%\s+0\s+1/,
  );

  await link(page, 'Remembered').click();
  await shows(page, /Used for 1\b/);
  await decide(button(page, /^Revoke/));
  await shows(page, 'No approval is remembered');
  expect((await run('python -m pytest')).status).toBe('pending');
});

test('a reviewer who asks for it is notified of a call while in another window, until it is decided', async () => {
  const agent = await gate.root.addPrincipal({ id: 'codex', kind: 'agent' });
  const lee = await gate.root.addPrincipal({ id: 'lee', kind: 'person', roles: ['developer'] });
  const page = await open(gate.root, lee, '/account');
  // A browser without a window has no notifications, and is never in the background.
  await page.evaluate(`
    window.shown = [];
    window.Notification = class extends EventTarget {
      static permission = 'granted';
      static requestPermission = async () => 'granted';
      constructor(title) { super(); this.title = title; shown.push(this); }
      close() { this.closed = true; }
    };
    document.hasFocus = () => false;`);
  await button(page, 'Notify me').click();
  await button(page, 'Stop notifying me').waitFor();

  const run = (command) => agent.propose('Bash', { command }, { workspace: '/app' });
  await run('ls');
  const push = await run('git push');
  const shown = () => page.evaluate('shown.map(({ title, closed }) => [title, closed])');
  await expect.poll(shown, { timeout: 10_000 }).toEqual([['codex asks to use Bash', undefined]]);
  await page.evaluate("shown[0].dispatchEvent(new Event('click'))");
  await button(page, 'Approve').waitFor();
  await lee.approve(push);
  await expect.poll(shown, { timeout: 10_000 }).toEqual([['codex asks to use Bash', true]]);
});
