import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestGate } from '../../../test/support/index.ts';
import { announces, button, link, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';

const gate = new TestGate('dev');
beforeAll(() =>
  gate.open({ policy: readFileSync(new URL('../../../examples/claude-code.yaml', import.meta.url), 'utf8') }),
);
afterAll(() => gate.close());
const { open } = useBrowser(() => [originOf(gate)]);

test('a developer sees why a command asks, remembers an approval, and later revokes it', async () => {
  const agent = await gate.root.addPrincipal({ id: 'claude', kind: 'agent' });
  const dana = await gate.root.addPrincipal({ id: 'dana', kind: 'person', roles: ['developer'] });
  const run = (command) => agent.propose('Bash', { command }, { runId: 'one', workspace: '/app' });

  const first = await run('cd src && ls -la && pytest -x tests/test_cart.py | tail -5');
  const page = await open(gate.root, dana, `/actions/${first.id}`);
  await shows(
    page.locator('.parts').first(),
    /^pytest -x tests\/test_cart.py\s+runs the project's own code\s+Runs code/,
  );
  await shows(page, 'For 8 hours, up to 500 later calls by claude in the same session will run unasked');
  await button(page, 'Approve and remember').click();
  await announces(page, /Approved by you, and remembered/);

  const covered = await run('npm test');
  await page.goto(`${originOf(gate)}/actions/${covered.id}`);
  await shows(page, 'Nobody was asked. dana approved an earlier call');
  await link(page, 'Operations').click();
  await shows(
    page.getByRole('region', { name: 'Reviews by rule' }),
    /runs-code Bash\s+1\s+0\s+0\s+0%\s+0\s+1/,
  );

  await link(page, 'Remembered').click();
  await shows(page, 'Used for 1 of 500');
  await page.getByRole('button', { name: /^Revoke/ }).click();
  await shows(page, 'No approval is remembered');
  expect((await run('npm test')).status).toBe('pending');
});
