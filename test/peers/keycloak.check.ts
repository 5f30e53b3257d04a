import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../packages/console/test/support/chromium.ts';
import { originOf } from '../../packages/console/test/support/session.ts';
import { startGuardedServer } from '../support/guarded-server.ts';
import { freePort, ok, TestGate, testPolicy, unique, until } from '../support/index.ts';
import { Laptop } from '../support/laptop.ts';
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

const groupsMapper = {
  name: 'groups',
  protocol: 'openid-connect',
  protocolMapper: 'oidc-group-membership-mapper',
  config: {
    'claim.name': 'groups',
    'full.path': 'true',
    'id.token.claim': 'true',
    'access.token.claim': 'true',
  },
};

const audienceMapper = (audience) => ({
  name: 'audience',
  protocol: 'openid-connect',
  protocolMapper: 'oidc-audience-mapper',
  config: { 'included.custom.audience': audience, 'access.token.claim': 'true' },
});

const realmFor = (origin) => ({
  realm: 'acme',
  enabled: true,
  groups: [
    { name: 'Everyone' },
    { name: 'acme', subGroups: [{ name: 'Support Team' }, { name: 'Developers' }] },
  ],
  users: [
    user('lead', ['/Everyone', '/acme/Support Team']),
    user('intern', ['/Everyone']),
    user('dana', ['/acme/Developers']),
    user('eli', ['/acme/Developers']),
  ],
  clients: [
    {
      clientId: 'secondkey',
      secret: 'secret',
      redirectUris: [`${origin}/auth/oidc/callback`],
      protocolMappers: [groupsMapper],
    },
    {
      clientId: 'mcp-clients',
      publicClient: true,
      redirectUris: ['http://127.0.0.1/callback'],
      protocolMappers: [groupsMapper, audienceMapper(`${origin}/mcp`)],
    },
    {
      clientId: 'executor',
      secret: 'secret',
      serviceAccountsEnabled: true,
      attributes: { 'access.token.lifespan': '5' },
      protocolMappers: [audienceMapper('books')],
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
    SECONDKEY_OIDC_ROLE_MAP: '{"/acme/Support Team": "support", "/acme/Developers": "developer"}',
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

async function openBrowser(name) {
  const browser = await createRequire(installed('any'))('puppeteer-core').launch(browsers[name]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const shows = (words) =>
    until(words, async () => (await page.evaluate('document.body.innerText')).includes(words));
  const follow = (selector) => Promise.all([page.waitForNavigation(), page.locator(selector).click()]);

  async function signIn(way, username) {
    await follow(`::-p-xpath(//a[.="${way}"])`);
    await enter(username);
  }

  async function enter(username) {
    await page.waitForSelector('#password');
    // Keycloak first offers the account that it knows.
    if (await page.$('#reset-login')) await follow('#reset-login');
    await page.locator('#username').fill(username);
    await page.locator('#password').fill('password');
    await follow('#kc-login');
  }

  return { page, shows, signIn, enter };
}

test.each(Object.keys(browsers))(
  'in %s, the wrong account is refused, and the right one approves',
  async (name) => {
    const { page, shows, signIn } = await openBrowser(name);
    const action = await agent.refund(gate.shop.addOrder(), 42);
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

/** Follows the documented team install, with a laptop and a browser of their own. */
async function enrol(username) {
  const [laptop, { page, shows, signIn }] = [new Laptop(), await openBrowser('Chromium')];
  const login = await laptop.login(gate.url);
  await page.goto(login.link);
  await signIn('Sign in with single sign-on', username);
  await shows(login.code);
  await page.locator('.buttons .primary[aria-disabled="false"]').click();
  expect(await login.ended).toMatchObject({ code: 0 });
  expect(await laptop.run(['hook', 'install'])).toMatchObject({ code: 0 });
  await until('the team policy is in force', async () => (await laptop.run(['hook', 'check'])).code === 0);
  const { hooks } = JSON.parse(readFileSync(join(laptop.home, '.claude/settings.json'), 'utf8'));
  const project = join(laptop.home, 'app');
  write(join(project, 'package.json'), {});

  /** With the session that Keycloak gave them. */
  const post = (path, body) =>
    page.evaluate(
      async (...[url, text]) =>
        (
          await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: text })
        ).json(),
      path,
      JSON.stringify(body),
    );

  return {
    id: `${username}@example.com`,
    laptop,
    page,
    shows,
    post,
    vote: ({ id, payloadHash }, more = {}) =>
      post(`/v1/actions/${id}/votes`, { decision: 'approve', payloadHash, ...more }),

    /** Plays Claude Code. Gives the action that waits, and what the installed hook will answer. */
    async attempt(command) {
      const env = { ...laptop.env, CLAUDE_PROJECT_DIR: project };
      const hook = spawn('sh', ['-c', hooks.PreToolUse[0].hooks[0].command], { env });
      onTestFinished(() => void hook.kill());
      const call = { tool_name: 'Bash', tool_use_id: unique('use'), tool_input: { command } };
      hook.stdin.end(
        JSON.stringify({ hook_event_name: 'PreToolUse', session_id: username, cwd: project, ...call }),
      );
      const decision = json(hook.stdout).then((said) => said.hookSpecificOutput.permissionDecision);
      const action = await until(
        `${command} waits`,
        async () => (await laptop.client().list('?status=pending')).items[0],
      );
      return { action, decision };
    },
  };
}

test('two developers enrol, decide their own routine calls, and need each other to change production', async () => {
  await gate.writePolicy((await gate.cli(['policy', 'team'])).stdout);
  const [dana, eli] = [await enrol('dana'), await enrol('eli')];

  for (const [owner, other] of [
    [dana, eli],
    [eli, dana],
  ]) {
    const ownAgent = owner.laptop.client();
    expect(owner.laptop.tokens()).toEqual([ownAgent.token]);

    const routine = await owner.attempt('npm test');
    expect(await other.vote(routine.action)).toMatchObject({ code: 'not_found' });
    await owner.page.goto(`${originOf(gate)}/actions/${routine.action.id}`);
    await owner.page.locator('.decision .primary[aria-disabled="false"]').click();
    expect(await routine.decision).toBe('allow');
    expect((await ownAgent.read(routine.action)).votes).toMatchObject([{ by: owner.id }]);

    const { action, decision } = await owner.attempt('kubectl delete ns prod');
    const { id, payloadHash } = action;
    const refusals = [
      await owner.vote(action),
      await owner.vote(action, { remember: true }),
      await owner.vote(action, { emergency: true, comment: 'production is down' }),
      await owner.vote(action, { decision: 'edit', args: { command: 'kubectl delete ns prod --now' } }),
      (await owner.post('/v1/votes', { votes: [{ id, payloadHash, decision: 'approve' }] })).items[0].problem,
      (await ownAgent.approve(action)).body,
    ];
    expect(refusals.map(({ status }) => status)).toEqual(refusals.map(() => 403));
    await owner.page.goto(`${originOf(gate)}/actions/${id}`);
    await owner.shows('Waiting for a second person');
    expect(await ownAgent.read(action)).toMatchObject({ status: 'pending', votes: [] });

    await other.vote(action);
    expect(await decision).toBe('allow');
    expect((await ownAgent.read(action)).votes).toMatchObject([{ by: other.id }]);
  }
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});

/** What an MCP client keeps of its sign-in. It is told nothing but its client id. */
function oauthClient(redirectUrl, redirectToAuthorization) {
  const kept = {};
  return {
    redirectUrl,
    redirectToAuthorization,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => ({ client_id: 'mcp-clients' }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => void (kept.discovery = state),
  };
}

test('the official MCP client signs in by OAuth, and calls a server whose tokens expire', async () => {
  const endpoints = `${gate.env.SECONDKEY_OIDC_ISSUER}/protocol/openid-connect`;
  async function isActive(token) {
    const body = new URLSearchParams({ token, client_id: 'executor', client_secret: 'secret' });
    return (await (await fetch(`${endpoints}/token/introspect`, { method: 'POST', body })).json()).active;
  }
  let isSlow = false;
  const books = await startGuardedServer(async (token, method) => {
    if (isSlow && method === 'tools/call') {
      isSlow = false;
      await until('the token expires on its way', async () => !(await isActive(token)));
    }
    return isActive(token);
  });
  onTestFinished(books.stop);
  const oauth2 = { tokenUrl: `${endpoints}/token`, clientId: 'executor', clientSecret: 'secret' };
  await gate.writePolicy(
    testPolicy('oauth', (policy) => {
      const rules = [{ id: 'routine', verdict: 'allow', reason: 'routine' }];
      policy.tools.books__post = { risk: 'write', rules };
      policy.credentials = { ...policy.credentials, books: { oauth2 } };
      policy.servers = { books: { url: books.url, credentials: 'books', timeout: '30s' } };
    }),
  );
  expect(await gate.cli(['mcp', 'import', '--policy', 'policy.yaml'])).toMatchObject({ code: 0 });
  await until('the tool is in force', async () => {
    const { items } = await ok(gate.root.send('GET', '/v1/tools?name=books__post'));
    return items[0]?.server === 'books';
  });

  const callback = createServer((_request, response) => response.end('Signed in.'));
  onTestFinished(() => callback.close().closeAllConnections());
  await once(callback.listen(0, '127.0.0.1'), 'listening');
  const { page, enter } = await openBrowser('Chromium');
  const authProvider = oauthClient(`http://127.0.0.1:${callback.address().port}/callback`, (url) =>
    page.goto(url.href),
  );
  const transport = () =>
    new StreamableHTTPClientTransport(new URL(`${originOf(gate)}/mcp`), { authProvider });
  const newClient = () => new Client({ name: 'desk', version: '1' });

  const first = transport();
  await expect(newClient().connect(first)).rejects.toThrow(UnauthorizedError);
  await enter('lead');
  await first.finishAuth(new URL(page.url()).searchParams);
  const client = newClient();
  await client.connect(transport());
  onTestFinished(() => client.close());

  async function post(entry) {
    const { _meta } = await client.callTool({ name: 'books__post', arguments: { entry } });
    return gate.root.read({ id: _meta['secondkey/action'].ticket }, '?wait=30');
  }
  const { items: principals } = await ok(gate.root.send('GET', '/v1/principals'));
  const own = principals.find(({ owner }) => owner === 'lead@example.com');
  const executed = { status: 'executed', agent: own.id };
  expect(await post(1)).toMatchObject(executed);
  await until('the token has expired', async () => !(await isActive(books.requests.at(-1).token)));
  expect(await post(2)).toMatchObject(executed);
  isSlow = true;
  const late = await post(3);
  expect(late).toMatchObject(executed);
  expect(late.receipt.attempts).toContainEqual(
    expect.objectContaining({ httpStatus: 401, error: 'token_refused' }),
  );
  expect(books.effects).toEqual([{ entry: 1 }, { entry: 2 }, { entry: 3 }]);

  const { access_token: token, id_token: idToken } = authProvider.tokens();
  expect(books.requests.map((request) => request.token)).not.toContain(token);
  const ask = (path, bearer) => fetch(gate.url + path, { headers: { authorization: `Bearer ${bearer}` } });
  expect((await ask('/v1/me', token)).status).toBe(401);
  expect((await ask('/mcp', idToken)).headers.get('www-authenticate')).toContain('an ID token');
});
