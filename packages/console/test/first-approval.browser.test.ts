import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readEnv, start, tempDir } from '../../cli/test/cli.ts';
import { announces, button, decide, heading, shows, useBrowser } from './support/browser.ts';

let printed: URL;
const { newPage } = useBrowser(() => [printed.origin]);

it('the link that `dev --example` prints leads to a paid refund in one click', {
  timeout: 120_000,
}, async () => {
  const cwd = tempDir();
  const { output } = await start(['dev', '--example', '--port', '0'], { cwd });
  printed = new URL(/http:\S+\/sign-in#\S+actions\S+/.exec(output.stdout)[0]);
  expect(printed.hostname).toBe('localhost');

  const page = await newPage();
  await page.goto(printed.href);
  await shows(heading(page), 'Refund 42 USD');
  expect(page.url()).not.toContain('code=');
  await decide(button(page, 'Approve'));
  await announces(page, /executed/i);

  const { SHOP_URL } = readEnv(join(cwd, '.secondkey/dev/env'));
  expect(await (await fetch(`${SHOP_URL}/ledger`)).json()).toMatchObject({ refunds: [{ cents: 4200 }] });

  const latecomer = await newPage();
  await latecomer.goto(printed.href);
  await announces(latecomer, /link/i);
  expect(await button(latecomer, 'Approve').count()).toBe(0);
});
