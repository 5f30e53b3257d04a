import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { Client, ok, sha256 } from '../../../test/support/index.ts';
import { readEnv, start, tempDir } from '../../cli/test/cli.ts';
import { Authenticator } from './support/authenticator.ts';
import { announces, button, eventually, field, link, press, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';

const cwd = tempDir();
const { newPage } = useBrowser(() => [originOf(first)]);
let dev, env, first, second;

beforeAll(async () => {
  await copyEmptyPglite(join(cwd, '.secondkey/dev/database/pgdata'));
  const settings = { SECONDKEY_TWO_ADMINS: 'true', SECONDKEY_ADMINS: `second=${sha256('second-token')}` };
  dev = await start(['dev', '--example', '--port', '0'], { cwd, env: settings });
  env = readEnv(join(cwd, '.secondkey/dev/env'));
  first = new Client(env.SECONDKEY_URL, 'admin', env.SECONDKEY_TOKEN);
  second = new Client(env.SECONDKEY_URL, 'second', 'second-token');
}, 180_000);

async function pageOf({ token }, path) {
  const [page, origin] = [await newPage({ viewport: { width: 390, height: 844 } }), originOf(first)];
  await page.request.post(`${origin}/auth/token`, { data: { token }, headers: { origin } });
  await page.goto(origin + path);
  return page;
}

const waiting = async (person) => (await ok(person.send('GET', '/v1/waiting-changes'))).items;
const me = (person) => ok(person.send('GET', '/v1/me'));
const approve = async (admin, { action }) => admin.approve(await admin.read({ id: action }));

async function hire(id, more = {}) {
  const asked = await ok(first.send('POST', '/v1/principals', { id, kind: 'person', ...more }));
  await ok(second.approve(asked));
  return new Client(first.url, id, asked.token);
}

/** Asks the device for a signature by the passkey that the gate has. */
async function expectToSign(device, person) {
  const { id } = (await ok(person.send('GET', '/v1/actions?limit=1'))).items[0];
  const options = await ok(person.send('GET', `/v1/actions/${id}/passkey-options?decision=approve`));
  expect((await device.assert(options)).id).toBe((await me(person)).passkeys[0].id);
}

it('dev --example starts with its people and its refund, and then needs two admins', async () => {
  expect(dev.output.stdout).toContain('A refund is waiting');
  expect(await waiting(first)).toEqual([]);
  const page = await pageOf({ token: env.SUPPORT_LEAD_TOKEN }, '/operations/principals');
  await shows(page, 'Only an admin can');
  expect(await button(page, /Add|Manage/).count()).toBe(0);
  expect((await first.send('POST', '/v1/principals/finance-lead/passkey-permit')).status).toBe(202);
  await ok(approve(second, (await waiting(first))[0]));
});

it('a first passkey that waits outlasts a reload, and signs even if the device has made another since', async () => {
  const person = await hire('ada');
  const page = await pageOf(person, '/account');
  const device = await Authenticator.attach(page);
  const optionsNow = () => page.request.get(`${originOf(first)}/v1/me/passkeys/options`);
  const inAnotherTab = (await (await optionsNow()).json()).options;
  await field(page, 'Name for a new passkey').fill('Work laptop');
  await press(button(page, 'Add a passkey'));
  await shows(page, 'second can approve it');
  await page.reload();
  await shows(page, /Work laptop[^]*second can approve it/);
  expect(await button(page, 'Add a passkey').isDisabled()).toBe(true);
  expect((await optionsNow()).status()).toBe(409);
  expect(await waiting(new Client(first.url, 'support-lead', env.SUPPORT_LEAD_TOKEN))).toEqual([]);

  await press(button(page, 'Withdraw'));
  await shows(page, 'No passkeys');
  await button(page, 'Add a passkey').click();
  await shows(page, 'second can approve it');
  await device.register(inAnotherTab);
  await ok(approve(second, (await waiting(person))[0]));
  await shows(page, 'Your passkey is added.');
  await expectToSign(device, person);
});

it('a link says that it waits, and a passkey that neither admin may approve takes a permit from both', async () => {
  const person = await hire('grace');
  const linking = await ok(second.send('POST', '/v1/principals/grace/sign-in-link', { next: '/account' }));
  const page = await newPage();
  await page.goto(linking.url);
  await announces(page, /This link waits for a second admin. admin can approve it/);
  await ok(first.approve(linking));
  await page.reload();
  const device = await Authenticator.attach(page);
  await button(page, 'Add a passkey').click();
  await shows(page, 'Nobody may approve it');
  const [stuck] = await waiting(person);
  for (const admin of [first, second]) expect((await approve(admin, stuck)).status).toBe(403);

  const admin = await pageOf(first, '/operations/principals');
  await press(button(admin, 'Permit a new passkey'));
  await shows(page, /permit a new passkey[^]*second can approve it/);
  expect(await button(page, 'Add a passkey').isDisabled()).toBe(true);
  expect(await admin.evaluate('document.documentElement.scrollWidth')).toBe(390);
  await link(admin, /permit a new passkey/).click();
  await shows(admin, /Seats[^]*second can approve it/);
  await ok(
    approve(
      second,
      (await waiting(person)).find(({ isPermit }) => isPermit),
    ),
  );
  await button(page, 'Add a passkey').click();
  await shows(page, 'Your passkey is added.');
  await expectToSign(device, person);
  await eventually(() => waiting(first)).toEqual([]);
});

it('a token that waits says so, and a rejected link is not called used', async () => {
  const adding = await ok(first.send('POST', '/v1/principals', { id: 'early', kind: 'person' }));
  const linking = await ok(first.send('POST', '/v1/principals/support-lead/sign-in-link'));
  await ok(first.post(linking, 'cancel', {}));
  const page = await newPage();
  await page.goto(linking.url);
  await announces(page, /was not approved by a second admin/);
  await field(page, 'Token').fill(adding.token);
  await button(page, 'Sign in').click();
  await announces(page, /This token waits for a second admin. second can approve it/);
  await ok(first.post(adding, 'cancel', {}));
});

it('People warns before a change of owner, keeps it over a reload, and then says why the agent is stopped', async () => {
  await hire('laptop', { kind: 'agent', owner: 'support-lead' });
  const page = await pageOf(first, '/operations/principals');
  const dialog = page.getByRole('dialog');
  await button(page, 'Manage admin').click();
  await button(dialog, 'Save').waitFor();
  expect(await field(dialog, 'Disabled').count()).toBe(0);
  await button(dialog, 'Back').click();

  await button(page, 'Manage laptop').click();
  await field(dialog, 'Owner').fill('finance-lead');
  await page.reload();
  await shows(dialog, 'Taking laptop from support-lead ends its token');
  await button(dialog, 'Save').click();
  await shows(dialog, 'second can approve it');
  await button(dialog, 'Done').click();
  await ok(approve(second, (await waiting(first))[0]));
  await shows(page, /Stopped[^]*ended when its owner changed/);

  await page.route('**/laptop/token', async (route) => {
    await route.fetch();
    await route.abort();
  });
  await button(page, 'Rotate token of laptop').click();
  await button(dialog, 'Replace token').click();
  await shows(dialog, 'its answer was lost, and with it the new token');
});
