import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TestGate, ok, unique, until } from '../support/index.ts';
import { buttonsOf, click, hook, secrets, slackAccount, startReceivers } from './receivers.ts';
import { noticesLogged, openWithNotifier } from './setup.ts';

const gate = new TestGate('dev');
let out, agent, support, finance, removeFile;

beforeAll(async () => {
  out = await startReceivers();
  out.faults.set('/silent', () => true);
  out.faults.set('/broken', (response) => response.writeHead(500).end());
  ({ agent, support, finance, removeFile } = await openWithNotifier(gate, {
    remindBefore: '6s',
    collapseAlerts: '2s',
    giveUpAfter: '8s',
    slack: slackAccount(out, ['TOURS', 'TSISTER', 'ELISTED']),
    smtp: { host: '127.0.0.1', port: out.smtpPort, tls: 'none', from: 'gate@example.com' },
    knock: { apiKey: '${KNOCK_API_KEY}', apiUrl: out.url },
    routes: [
      { id: 'silent', webhook: hook(out, 'silent') },
      { id: 'slack', roles: ['support'], slack: 'CSUPPORT', interval: '1ms' },
      { id: 'mail', roles: ['support'], email: 'support@example.com' },
      { id: 'knock', roles: ['support'], knock: { workflow: 'review', recipients: ['lead'] } },
      { id: 'finance', roles: ['finance'], webhook: hook(out, 'finance') },
      { id: 'platform', events: ['approved', 'ended', 'unknown'], webhook: hook(out, 'platform') },
      { id: 'alerts', events: ['security'], webhook: hook(out, 'alerts') },
      { id: 'on-call', events: ['unknown'], email: 'on-call@example.com' },
      { id: 'other', tenant: 'other', events: ['asked', 'ended', 'security'], webhook: hook(out, 'other') },
      { id: 'limited', tenant: 'limited', webhook: hook(out, 'limited') },
      { id: 'broken', tenant: 'broken', webhook: hook(out, 'broken') },
      { id: 'bounces', tenant: 'broken', email: 'nobody@example.com' },
    ],
  }));
});

afterAll(async () => {
  await gate.close();
  await Promise.all([out.stop(), removeFile()]);
});

const posted = ({ id }) => until('Slack has the message', () => out.slack('postMessage', id)[0]);
const agentIn = (tenant) => gate.root.addPrincipal({ id: 'agent', kind: 'agent', tenant });
const alerts = (kind) => out.hooks('alerts').filter(({ data }) => data.alert.kind === kind);

describe.concurrent('while one channel never answers', () => {
  test('a request reaches its role on every channel, and its end rewrites Slack and tells the platform', async ({
    expect,
  }) => {
    const action = await agent.propose('half_in_chat', { what: 'the thing', hidden: 'ARGUMENT-TEXT' });
    const url = `${gate.url.replace('127.0.0.1', 'localhost')}/actions/${action.id}`;
    const post = await posted(action);
    expect(post).toMatchObject({ channel: 'CSUPPORT', unfurl_links: 'false' });
    expect(buttonsOf(post)).toEqual([]);

    const mail = await until('the mail has come', () => out.mails(action.id)[0]);
    expect(mail.to).toEqual(['support@example.com']);
    expect(mail.head).toContain('Subject: Approval needed: Do the thing');
    expect(mail.body).toContain(url);
    expect(mail.body).toContain(new Date(action.expiresAt).toUTCString());

    const run = await until('Knock has run', () => out.at('/v1/workflows/review/trigger', action.id)[0]);
    expect(run.headers.authorization).toBe(`Bearer ${secrets.KNOCK_API_KEY}`);
    expect(run.headers['idempotency-key']).toMatch(/^msg_/);
    expect(JSON.parse(run.body)).toMatchObject({
      recipients: ['lead'],
      data: { summary: 'Do the thing', url },
    });

    await ok(support.reject(action, 'COMMENT-TEXT'));
    const update = await until('Slack is updated', () => out.slack('update', action.id)[0]);
    expect(update).toMatchObject({ channel: 'CSUPPORT', ts: post.postedAs, text: 'Rejected' });
    expect(await until('the platform is told', () => out.hooks('platform', action.id)[0])).toMatchObject({
      type: 'secondkey.ended',
      data: { action: { id: action.id, status: 'rejected', settled: true } },
    });
    expect(out.hooks('finance', action.id)).toEqual([]);
    await expect
      .poll(async () => (await noticesLogged(gate, action.id)).map(({ route }) => route).sort(), {
        timeout: 30_000,
      })
      .toEqual(['knock', 'mail', 'platform', 'slack', 'slack']);
  });

  test('following the links in a notice, signed in or out, decides nothing', async () => {
    const action = await agent.propose('in_chat', { what: 'a visit' });
    const mail = await until('the mail has come', () => out.mails(action.id)[0]);
    const links = `${mail.body} ${JSON.stringify(await posted(action))}`.match(/http:[^\s|>"]+/g);
    expect(links).toHaveLength(2);
    for (const link of links)
      for (const method of ['GET', 'HEAD'])
        for (const headers of [{}, { authorization: `Bearer ${support.token}` }])
          expect((await fetch(link, { method, headers })).status).toBe(200);
    expect(await agent.read(action)).toMatchObject({ status: 'pending', revision: action.revision });
  });

  test("an agent's text stays text, and a tool with no summary is known by its name", async () => {
    const what = '<!channel> <https://example.com|x>\r\nBcc: a@example.com =?utf-8?B?QQ==?=';
    const action = await agent.propose('in_chat', { what });
    expect((await posted(action)).blocks[1].text).toEqual({
      type: 'plain_text',
      emoji: false,
      text: 'Do &lt;!channel&gt; &lt;https://example.com|x&gt;\\u000D\\nBcc: a@example.com =?utf-8?B?QQ==?=',
    });
    const mail = await until('the mail has come', () => out.mails(action.id)[0]);
    expect(mail.to).toEqual(['support@example.com']);
    expect(mail.head).not.toMatch(/^Bcc|=\?utf-8\?B\?QQ/m);
    expect(mail.head).toContain('Content-Type: text/plain');

    const bare = await agent.propose('run_command', { command: 'ARGUMENT-TEXT' });
    expect((await posted(bare)).blocks[1].text.text).toBe('run_command');
  });

  test.for([
    ['is cut', { what: `echo ${'x'.repeat(100)}; rm -r ~` }],
    ['leaves an argument out', { what: 'a little', also: 'a lot' }],
  ])('a message that %s has no buttons, and an old one approves nothing', async ([, args], { expect }) => {
    const action = await agent.propose('in_chat', args);
    expect(buttonsOf(await posted(action))).toEqual([]);
    const id = unique('C');
    const button = { action_id: 'approve', value: `default ${action.id} ${action.payloadHash}` };
    await click(button, { user: 'UGRID', payload: { channel: { id } } })(gate.url);
    const told = () => out.slack('postEphemeral', 'UGRID').find(({ channel }) => channel === id);
    expect((await until('the user is told', told)).text).toContain('chat_not_allowed');
    expect(await agent.read(action)).toMatchObject({ status: 'pending', votes: [] });
  });

  const inGrid = { team: { id: 'TOURS', enterprise_id: 'EOURS' }, enterprise: { id: 'EOURS' } };
  const orgWide = (id) => ({ team: null, enterprise: { id }, is_enterprise_install: true });
  test.for([
    ["the workspace's organisation", inGrid, 'EOURS', 200, 'approved'],
    ['another listed workspace', inGrid, 'TSISTER', 200, 'approved'],
    ['a listed organisation that installed the app', orgWide('ELISTED'), 'ELISTED', 200, 'approved'],
    ['another organisation, in a shared channel', inGrid, 'EOTHER', 200, 'pending'],
    ['another organisation that installed the app', orgWide('EOTHER'), 'EOTHER', 403, 'pending'],
  ])(
    'on Enterprise Grid, a click by a member of %s',
    async ([, place, team_id, answer, status], { expect }) => {
      const action = await agent.propose('in_chat', { what: 'a vote on Grid' });
      const [approve] = buttonsOf(await posted(action));
      const id = unique('C');
      const payload = { ...place, user: { id: 'UGRID', team_id }, channel: { id } };
      expect(await click(approve, { payload })(gate.url)).toBe(answer);
      const isTold = () => out.slack('postEphemeral', 'UGRID').some(({ channel }) => channel === id);
      if (answer === 200) await until('the user is told', isTold);
      expect((await agent.read(action)).status).toBe(status);
    },
  );

  test('only a fresh, signed click by a listed reviewer of the workspace votes, and only once', async () => {
    const action = await agent.propose('in_chat', { what: 'a vote' });
    const [approve] = buttonsOf(await posted(action));
    const refused = [{ secret: 'another' }, { offset: -320 }, { offset: 320 }, { team: 'TOTHER' }];
    const statuses = await Promise.all(refused.map((how) => click(approve, how)(gate.url)));
    expect(statuses).toEqual([401, 401, 401, 403]);
    for (const user of ['USTRANGER', 'UFINANCE']) {
      expect(await click(approve, { user })(gate.url)).toBe(200);
      const reply = await until('the user is told', () => out.slack('postEphemeral', user)[0]);
      expect(reply.text).toContain('not counted');
    }
    expect(await agent.read(action)).toMatchObject({ status: 'pending', votes: [] });
    await until('an alert is raised', () => alerts('vote_refused')[0]);

    const send = click(approve);
    expect(await Promise.all([send(gate.url), send(gate.url)])).toEqual([200, 200]);
    expect(await agent.settled(action)).toMatchObject({
      status: 'approved',
      votes: [{ by: 'support-lead' }],
    });
    const update = await until('Slack is updated', () => out.slack('update', action.id)[0]);
    expect([update.text, buttonsOf(update)]).toEqual(['Approved', []]);
    expect(out.slack('postEphemeral', 'USUPPORT')).toMatchObject([
      { text: 'Your vote to approve was counted.' },
    ]);
    const told = await until('the platform is told', () => out.hooks('platform', action.id)[0]);
    expect(told).toMatchObject({ type: 'secondkey.approved', data: { action: { settled: true } } });
  });

  test('a role hears of an escalation and is reminded before the deadline', async () => {
    const action = await agent.propose('in_a_hurry', { what: 'it soon' });
    await until('it has expired', () => out.hooks('platform', action.id)[0]);
    const types = out.hooks('finance', action.id).map(({ type }) => type);
    expect(types).toEqual(['secondkey.escalated', 'secondkey.reminder']);
  });

  test('a flood of blocks is collapsed and counted, in its own tenant', async () => {
    const flooder = await agentIn('other');
    const startedAt = Date.now();
    await Promise.all(Array.from({ length: 30 }, (_, what) => flooder.propose('forbidden', { what })));
    const told = () => out.hooks('other', '"secondkey.security"').map(({ data }) => data.alert.count);
    await until('all are counted', () => told().reduce((sum, count) => sum + count, 0) === 30);
    const periods = Math.ceil((Date.now() - startedAt) / 2000) + 1;
    expect(told().length).toBeLessThanOrEqual(2 * periods);
    expect(Math.max(...told())).toBeGreaterThan(1);
  });

  test('a halt and an unknown outcome raise alerts', async () => {
    await (await gate.root.halt({ tool: 'get_order' }))();
    await until('both are told', () => alerts('halted')[0] && alerts('resumed')[0]);
    gate.shop.override('ARGUMENT-TEXT', () => {});
    const action = await agent.propose('impatient_note', { text: 'ARGUMENT-TEXT' });
    const mail = await until('the mail has come', () => out.mails(action.id)[0]);
    expect(mail).toMatchObject({
      to: ['on-call@example.com'],
      head: expect.stringContaining('Outcome unknown'),
    });
    const told = await until('the platform is told', () => out.hooks('platform', action.id)[0]);
    expect(told.type).toBe('secondkey.unknown');
  });

  test('Retry-After holds a route back, and the retry has the same id', async () => {
    out.faults.set('/limited', (response) => {
      out.faults.delete('/limited');
      return response.writeHead(429, { 'retry-after': '3' }).end();
    });
    await (await agentIn('limited')).propose('in_chat', { what: 'it later' });
    const [first, second] = await until(
      'it is sent again',
      () => out.at('/limited')[1] && out.at('/limited'),
    );
    expect(second.at - first.at).toBeGreaterThanOrEqual(3000);
    expect(second.headers['webhook-id']).toBe(first.headers['webhook-id']);
  });

  test('a delivery that cannot be made backs off and is given up visibly', async ({ expect }) => {
    const action = await (await agentIn('broken')).propose('in_chat', { what: 'it in vain' });
    await expect
      .poll(() => noticesLogged(gate, action.id), { timeout: 20_000, interval: 500 })
      .toMatchObject([
        { route: 'bounces', outcome: 'gave_up', attempts: 1 },
        { route: 'broken', outcome: 'gave_up' },
      ]);
    expect(out.at('/broken').length).toBeOneOf([2, 3, 4]);
    const metrics = await (await fetch(`${gate.url}/metrics`)).text();
    expect(metrics).toContain('secondkey_notices_total{route="broken",outcome="gave_up"} 1');
  });
});

test("no argument, reason or comment has left, nor one tenant's action for another", () => {
  expect(out.at('/silent').length).toBeGreaterThan(0);
  expect(JSON.stringify([out.requests, out.mails('')])).not.toMatch(/(ARGUMENT|REASON|COMMENT)-TEXT/);
  const tenants = (name) => [...new Set(out.hooks(name).map(({ data }) => data.tenant))];
  expect(['other', 'platform', 'alerts'].map(tenants)).toEqual([['other'], ['default'], ['default']]);
});

test('the log verifies with the notices in it', async () => {
  expect(await gate.cli(['audit', 'anchor'])).toMatchObject({ code: 0 });
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});

test('an emergency approval reaches every route of its tenant, and so does its overdue review', async () => {
  const action = await agent.propose('on_fire', { what: 'it' });
  const ballot = {
    decision: 'approve',
    payloadHash: action.payloadHash,
    emergency: true,
    comment: 'COMMENT-TEXT',
  };
  await ok(finance.post(action, 'votes', ballot));
  const told = (route) => out.hooks(route).filter(({ data }) => data.alert?.kind.startsWith('emergency'));
  for (const route of ['finance', 'platform', 'alerts']) {
    await until(`${route} has both`, () => told(route).length === 2);
    expect(told(route)[0].data).toMatchObject({
      summary: expect.stringContaining('By finance-lead, skipping support'),
      url: expect.stringContaining(action.id),
    });
  }
  await until('Slack has it', () =>
    out.slack('postMessage', action.id).find(({ text }) => text.startsWith('Emergency')),
  );
  await until('the mail has come', () => out.mails('skipping support')[0]);
  expect(told('other')).toEqual([]);
  expect(JSON.stringify(told('alerts'))).not.toContain('COMMENT-TEXT');
});
