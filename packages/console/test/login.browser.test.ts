import { hostname } from 'node:os';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { withPostgres } from '../../../test/support/database.ts';
import { Client, ok, sha256, TestGate, unique } from '../../../test/support/index.ts';
import { Laptop } from '../../../test/support/laptop.ts';
import { connect } from '../../mcp-gateway/test/support.ts';
import { announces, button, field, link, press, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';
import { useGateWithProvider } from './support/provider.ts';

const { gate, provider } = useGateWithProvider();
const { newPage } = useBrowser(() => [originOf(gate), provider.issuer]);

const me = (client) => ok(client.send('GET', '/v1/me'));
const answer = (person, code, confirm) => person.send('POST', `/v1/enrolments/${code}`, { confirm });
const someone = () => gate.root.addPrincipal({ id: unique('person'), kind: 'person' });

/** As somebody whose only role is one that no rule asks. */
async function signIn(address) {
  const { email } = provider.expect({ groups: ['staff'] });
  const page = await newPage();
  await page.goto(address);
  await press(link(page, 'Sign in with single sign-on'));
  return { page, email };
}

it('gives a machine an agent that the person owns, with which the hook and the MCP gateway work', async () => {
  await gate.setPolicy((policy) => void (policy.tools.Bash = { risk: 'read', run: 'agent' }));
  const laptop = new Laptop();
  const login = await laptop.login(`${gate.url}/`);
  const { page, email } = await signIn(login.link);
  for (const words of [login.code, hostname(), '127.0.0.1']) await shows(page, words);
  await page.reload();
  await press(button(page, 'Confirm'));
  await announces(page, /now has your agent/);
  await page.reload();
  await announces(page, /now has your agent/);

  expect(await login.ended).toMatchObject({ code: 0, stdout: expect.stringContaining(`${email} owns`) });
  const agent = await me(laptop.client());
  expect(agent).toMatchObject({ kind: 'agent', owner: email, roles: [] });
  for (const command of ['install', 'check'])
    expect(await laptop.run(['hook', command])).toMatchObject({ code: 0, stderr: '' });
  const { client } = await connect({ args: ['mcp'], env: laptop.env });
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('issue_refund');
  expect(laptop.tokens()).toEqual([laptop.client().token]);

  const again = await laptop.run(['login', gate.url]);
  expect(again).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`already has the agent ${agent.id}`),
  });
});

it('takes a code as it is typed, and leaves nothing on a machine that is denied', async () => {
  const laptop = new Laptop();
  const login = await laptop.login(gate.url);
  const { page } = await signIn(`${originOf(gate)}/login?code=AAAA-AAAA`);
  await announces(page, /unknown, used or too old/);
  await field(page, 'Code').fill(` ${login.code.toLowerCase().replace('-', ' ')}`);
  await press(button(page, 'Continue'));
  await press(button(page, 'Deny'));
  await announces(page, /You denied this/);
  expect(await login.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('denied') });
  expect(laptop.tokens()).toEqual([]);
});

it('goes on after an interruption, and gives a second machine or a disabled one another agent', async () => {
  const [person, first, second] = [await someone(), new Laptop(), new Laptop()];
  const cut = await first.login(gate.url);
  await cut.interrupt();
  await ok(answer(person, cut.code, true));
  expect(await first.run(['login', gate.url])).toMatchObject({ code: 0 });
  const { id } = await me(first.client());

  await ok(gate.root.send('PATCH', `/v1/principals/${id}`, { disabled: true }));
  expect((await first.run(['hook', 'install'])).stderr).toMatch(/no longer works. Run: .* login http/);
  const ids = new Set([id]);
  for (const laptop of [first, second]) {
    const login = await laptop.login(gate.url);
    await ok(answer(person, login.code, true));
    await login.ended;
    ids.add((await me(laptop.client())).id);
  }
  expect(ids.size).toBe(3);
});

it("keeps apart two developers of one login name who install with an admin's token", async () => {
  const ids = new Set();
  for (const laptop of [new Laptop(), new Laptop()]) {
    const env = { SECONDKEY_URL: gate.url, SECONDKEY_TOKEN: gate.root.token };
    expect(await laptop.run(['hook', 'install'], env)).toMatchObject({ code: 0 });
    ids.add((await me(laptop.client('claude.env'))).id);
  }
  expect(ids.size).toBe(2);
});

describe('with two admins and two replicas', () => {
  const company = new TestGate('kafka', inject('servers'));
  const secondToken = unique('token');
  let copy, second, dana, eve;

  beforeAll(async () => {
    Object.assign(company.env, {
      SECONDKEY_TWO_ADMINS: 'true',
      SECONDKEY_ADMINS: `second=${sha256(secondToken)}`,
    });
    await company.open();
    copy = await company.copyOf('approval');
    await copy.start();
    second = new Client(company.url, 'second', secondToken);
    [dana, eve] = await Promise.all(
      ['dana', 'eve'].map(async (id) => {
        const held = await ok(company.root.send('POST', '/v1/principals', { id, kind: 'person' }));
        await decide(held.id, 'approve');
        return new Client(company.url, id, held.token);
      }),
    );
  }, 240_000);
  afterAll(async () => {
    await copy?.stop();
    await company.close();
  });

  const onCopy = ({ id, token }) => new Client(copy.url, id, token);
  async function decide(id, decision) {
    const action = await second.read({ id }, '?wait=45&until=pending');
    await ok(second[decision](action, 'not theirs'));
    await second.settled(action);
  }

  it('says what it waits for, takes a code once, and ends as the admin decides', async () => {
    for (const [decision, code] of [
      ['reject', 1],
      ['approve', 0],
    ]) {
      const laptop = new Laptop();
      const login = await laptop.login(company.url);
      const twice = await Promise.all([dana, onCopy(dana)].map((each) => ok(answer(each, login.code, true))));
      expect(twice[0]).toMatchObject({ status: 'held', action: twice[1].action });
      expect((await answer(onCopy(eve), login.code, true)).status).toBe(404);
      expect((await answer(dana, login.code, false)).status).toBe(409);

      await login.says(new RegExp(`needs an admin.*\\n.*${twice[0].action}`));
      const early = new Client(company.url, '', laptop.tokens()[0]);
      expect((await early.send('GET', '/v1/me')).status).toBe(401);
      await decide(twice[0].action, decision);
      expect(await login.ended).toMatchObject({ code });
      expect((await early.send('GET', '/v1/me')).body.owner).toBe(code === 0 ? 'dana' : undefined);
    }
  }, 120_000);

  it('lets no agent confirm a code, and nobody one that has expired', async () => {
    const login = await new Laptop().login(copy.url);
    const agent = await company.root.addPrincipal({ id: unique('agent'), kind: 'agent' });
    expect((await answer(agent, login.code, true)).status).toBe(403);
    await withPostgres(company.databaseUrl, (sql) =>
      sql(`UPDATE approval.enrolments SET expires = expires - 600000 WHERE code = '${login.code}'`),
    );
    expect((await answer(dana, login.code, true)).status).toBe(404);
    expect(await login.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('expired') });
  });

  it('counts wrong codes over both replicas', async () => {
    const statuses = [];
    for (let tries = 0; tries < 31; tries++)
      statuses.push(
        (await (tries % 2 ? second : onCopy(second)).send('GET', '/v1/enrolments/AAAA-AAAA')).status,
      );
    expect(statuses).toEqual([...Array(30).fill(404), 429]);
  });

  it('counts the logins that an address starts over both replicas', async () => {
    const start = async ({ url }) =>
      (await new Client(url, '', '').send('POST', '/auth/enrolment', { host: 'box', user: 'dana' })).status;
    await start(company);
    await withPostgres(company.databaseUrl, (sql) =>
      sql(`UPDATE approval.attempts SET made = 119, expires = expires + 600000 WHERE key LIKE 'start %'`),
    );
    expect([await start(copy), await start(company)]).toEqual([200, 429]);
  });
});
