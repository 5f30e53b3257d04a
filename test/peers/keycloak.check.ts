import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../packages/console/test/support/chromium.ts';
import { originOf } from '../../packages/console/test/support/session.ts';
import { freePort, TestGate, until } from '../support/index.ts';
import { installed, write } from './programs.ts';

const home = process.env.SECONDKEY_KEYCLOAK;
const gate = new TestGate('dev');
let keycloak, agent;

const user = (username, groups) => ({
  username,
  email: `${username}@example.com`,
  emailVerified: true,
  firstName: username,
  lastName: 'Test',
  enabled: true,
  groups,
  credentials: [{ type: 'password', value: 'password' }],
});

const realmFor = (origin) => ({
  realm: 'acme',
  enabled: true,
  groups: [{ name: 'Everyone' }, { name: 'acme', subGroups: [{ name: 'Support Team' }] }],
  users: [user('lead', ['/Everyone', '/acme/Support Team']), user('intern', ['/Everyone'])],
  clients: [
    {
      clientId: 'secondkey',
      secret: 'secret',
      redirectUris: [`${origin}/auth/oidc/callback`],
      protocolMappers: [
        {
          name: 'groups',
          protocol: 'openid-connect',
          protocolMapper: 'oidc-group-membership-mapper',
          config: { 'claim.name': 'groups', 'full.path': 'true', 'id.token.claim': 'true' },
        },
      ],
    },
  ],
});

beforeAll(async () => {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}/realms/acme`;
  Object.assign(gate.env, {
    SECONDKEY_OIDC_ISSUER: issuer,
    SECONDKEY_OIDC_CLIENT_ID: 'secondkey',
    SECONDKEY_OIDC_CLIENT_SECRET: 'secret',
    SECONDKEY_OIDC_ROLES_CLAIM: 'groups',
    SECONDKEY_OIDC_ROLE_MAP: '{"/acme/Support Team": "support"}',
  });
  await gate.open();
  agent = await gate.root.addPrincipal({ id: 'support-agent', kind: 'agent' });

  rmSync(join(home, 'data'), { recursive: true, force: true });
  write(join(home, 'data/import/acme-realm.json'), realmFor(originOf(gate)));
  const flags = ['--import-realm', '--db=dev-mem', '--http-host=127.0.0.1', `--http-port=${port}`];
  const env = {
    ...process.env,
    JAVA_OPTS_APPEND: '-XX:TieredStopAtLevel=1',
    QUARKUS_ANALYTICS_DISABLED: 'true',
  };
  keycloak = spawn(join(home, 'bin/kc.sh'), ['start-dev', ...flags], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
    detached: true,
  });
  await until(
    'Keycloak is up',
    async () => keycloak.exitCode !== null || (await fetch(`${issuer}/.well-known/openid-configuration`)).ok,
    180_000,
  );
}, 240_000);

afterAll(async () => {
  process.kill(-Number(keycloak.pid));
  await Promise.all([once(keycloak, 'exit'), gate.close()]);
});

const browsers = {
  Chromium: { browser: 'chrome', executablePath: findChromium(), headless: 'shell', args: ['--no-sandbox'] },
  Firefox: { browser: 'firefox', executablePath: '/usr/bin/firefox-esr' },
};

test.each(Object.keys(browsers))(
  'in %s, the wrong account is refused, and the right one approves',
  async (name) => {
    const browser = await createRequire(installed('any'))('puppeteer-core').launch(browsers[name]);
    onTestFinished(() => browser.close());
    const action = await agent.refund(gate.shop.addOrder(), 42);
    const page = await browser.newPage();
    const shows = (words) =>
      until(words, async () => (await page.evaluate('document.body.innerText')).includes(words));
    const follow = (selector) => Promise.all([page.waitForNavigation(), page.locator(selector).click()]);

    async function signIn(way, username) {
      await follow(`::-p-xpath(//a[.="${way}"])`);
      await page.waitForSelector('#password');
      // Keycloak first offers the account that it knows.
      if (await page.$('#reset-login')) await follow('#reset-login');
      await page.locator('#username').fill(username);
      await page.locator('#password').fill('password');
      await follow('#kc-login');
    }

    await page.goto(`${originOf(gate)}/actions/${action.id}`);
    await signIn('Sign in with single sign-on', 'intern');
    await shows('You have no role here');
    await signIn('Use another account', 'lead');
    await page.locator('.decision .primary[aria-disabled="false"]').click();
    await shows('Executed. Approved by you');
    expect((await agent.read(action)).votes).toMatchObject([{ by: 'lead@example.com', roles: ['support'] }]);
    expect(gate.shop.effectsWith(action.args.orderId)).toHaveLength(1);
  },
);
