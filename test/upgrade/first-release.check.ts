import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { TestGate, ok, publicKeyOf, runCli, type Team, unique, until } from '../support/index.ts';
import { bundleOf, releases } from './release.ts';

const release = releases.first;
const releasedBundle = bundleOf(release);
const released = createRequire(join(release, 'package.json'));
const { Secondkey, perform } = released('secondkey/sdk');
const { consumeDecisions, ProposalPublisher } = released('secondkey/sdk/kafka');

/** The release's own example, and tools that leave the other kinds of state behind. */
async function releasedPolicy(): Promise<string> {
  const policy = parse(await readFile(join(release, 'examples/refunds.yaml'), 'utf8'));
  const write = (path: string, ...rules: unknown[]) => ({
    risk: 'write',
    run: { http: { method: 'POST', url: `\${SHOP_URL}${path}`, timeout: '30s' } },
    rules: [{ id: 'always', verdict: 'allow', reason: 'harmless' }, ...rules],
  });
  const over = { sum: 'args.amount', by: 'agent.id', max: 100, window: '24h' };
  Object.assign(policy.tools, {
    save_note: write('/notes'),
    held_note: write('/notes'),
    goodwill: write('/credits', { id: 'daily', over, verdict: 'ask', reason: 'allowance used' }),
    send_invoice: write('/invoices', {
      id: 'new',
      firstSeen: 'args.to',
      verdict: 'ask',
      reason: 'new address',
    }),
    run_command: { risk: 'write', run: 'agent' },
  });
  return stringify(policy);
}

describe.each(['dev', 'kafka'] as const)('%s: after an upgrade from the first release', (way) => {
  const gate = new TestGate(way, inject('servers'), releasedBundle);
  const { shop } = gate;
  const orders = Object.fromEntries(
    ['executed', 'edited', 'rejected', 'cancelled', 'pending', 'halfApproved'].map((name) => [
      name,
      shop.addOrder(),
    ]),
  );
  const executedCall = { tool: 'issue_refund', args: { orderId: orders.executed, amount: 10 } };
  const agentKey = generateKeyPairSync('ed25519').privateKey;
  const agentPem = agentKey.export({ type: 'pkcs8', format: 'pem' });
  let team: Team;
  let left;
  let halt;
  let log;
  let exportedAt;

  const releasedCli = (args: string[], env = {}) =>
    runCli(args, { ...gate.env, ...env }, gate.dir, releasedBundle);
  const todaysCli = (args: string[], env = {}) => gate.cli(args, env);

  async function printed(running: ReturnType<typeof runCli>): Promise<string> {
    const { code, stdout, stderr } = await running;
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  async function saveEvidence(cli: typeof todaysCli, name: string, { id }) {
    await writeFile(join(gate.dir, `${name}.proof.json`), await printed(cli(['audit', 'proof', id])));
    await printed(cli(['audit', 'anchor']));
    await writeFile(
      join(gate.dir, `${name}.jsonl`),
      await printed(cli(['audit', 'export', ...(cli === todaysCli ? ['--whole'] : [])])),
    );
  }

  const verify = async (cli: typeof todaysCli, ...args: string[]) =>
    JSON.parse(await printed(cli(['audit', 'verify', '--json', ...args])));

  function releasedPython(args: string[], env = {}) {
    const script = join(release, 'scripts/python.sh');
    const options = { env: { ...process.env, ...gate.env, ...env }, timeout: 300_000 };
    return promisify(execFile)(script, ['run', 'python', ...args], options);
  }

  const nextPending = (reviewer, tool: string) =>
    until(`${tool} is pending`, async () => (await reviewer.list(`?status=pending&tool=${tool}`)).items[0]);

  async function leaveActions() {
    const { agent, support } = team;
    const email = { to: 'zoë@example.com', subject: 'cut-off', body: 'Désolé 🙏' };
    const actions = {
      executed: await ok(agent.submit(executedCall, { key: 'executed', query: '?wait=45' })),
      blocked: await agent.refund(shop.addOrder(), 501),
      erased: await agent.propose('save_note', { text: 'to-forget' }),
      allowance: await agent.propose('goodwill', { amount: 80 }),
      seen: await agent.propose('send_invoice', { to: 'known@example.com' }),
      superseded: await agent.refund(orders.edited, 42, { userRequest: 'Ça ne marche pas 🙁' }),
      rejected: await agent.refund(orders.rejected, 42),
      cancelled: await agent.refund(orders.cancelled, 42),
      pending: await agent.refund(orders.pending, 42),
      halfApproved: await agent.refund(orders.halfApproved, 450),
      claimed: await agent.propose('run_command', { command: 'date' }),
      cutOff: await agent.propose('send_email', email),
      halted: await ok(agent.submit({ tool: 'held_note', args: { text: 'halted' } })),
    };
    const edited = await agent.settled(await ok(support.edit(actions.superseded, { amount: 30 })));
    await ok(team.admin.send('POST', '/v1/audit/erasures', { action: actions.erased.id }));
    await ok(support.reject(actions.rejected, 'Ask for a photo'));
    await ok(agent.post(actions.cancelled, 'cancel'));
    const underWay = shop.hold('cut-off');
    for (const name of ['seen', 'halfApproved', 'claimed', 'cutOff'])
      await ok(support.approve(actions[name]));
    await ok(agent.post(actions.claimed, 'claim', { nonce: 'nonce-from-before-the-upgrade' }));
    await Promise.all([underWay, agent.settled(actions.seen)]);
    await until('the halt holds it', async () => (await agent.read(actions.halted)).status === 'approved');

    const read = async ([name, action]) => [name, await agent.read(action)];
    return Object.fromEntries(await Promise.all(Object.entries({ ...actions, edited }).map(read)));
  }

  beforeAll(async () => {
    const policy = await releasedPolicy();
    await Promise.all([gate.open({ policy }), releasedPython(['--version'])]);
    team = await gate.team();
    await ok(team.admin.send('PATCH', `/v1/principals/${team.agent.id}`, { keys: [publicKeyOf(agentKey)] }));
    await ok(team.admin.send('PATCH', `/v1/principals/${team.colleague.id}`, { disabled: true }));
    halt = await ok(team.admin.send('POST', '/v1/halts', { reason: 'an upgrade', tool: 'held_note' }));
    left = await leaveActions();
    await Promise.all(Object.values(left).map((action) => gate.logged(action)));
    await saveEvidence(releasedCli, 'before', left.edited);
    exportedAt = new Date().toISOString();
    log = await gate.log();

    await gate.kill('executor');
    await gate.upgrade();
  }, 400_000);
  afterAll(() => gate.close());

  it('every action, principal and halt reads as it was left', async () => {
    expect(left).toMatchObject({
      executed: { status: 'executed' },
      blocked: { status: 'blocked' },
      erased: { status: 'executed' },
      superseded: { status: 'superseded' },
      edited: { status: 'executed' },
      rejected: { status: 'rejected' },
      cancelled: { status: 'cancelled' },
      pending: { status: 'pending', votes: [] },
      halfApproved: { status: 'pending', votes: [{ by: team.support.id }] },
      halted: { status: 'approved' },
      claimed: { status: 'executing' },
      cutOff: { status: 'executing' },
    });
    const halted = {
      ...left.halted,
      message: `${left.halted.message} team-admin has halted it: an upgrade.`,
    };
    for (const action of Object.values({ ...left, halted }).filter((action) => action !== left.cutOff))
      expect(await team.agent.read(action)).toMatchObject(action);
    expect((await team.agent.read(left.erased)).args).toEqual({});
    expect((await team.agent.list()).items).toHaveLength(Object.keys(left).length);
    expect((await team.colleague.send('GET', '/v1/me')).status).toBe(401);
    expect((await ok(team.admin.send('GET', '/v1/halts'))).items).toMatchObject([halt]);
  });

  it('keys, allowances, values seen and rejections are remembered', async () => {
    const { agent } = team;
    expect(await ok(agent.submit(executedCall, { key: 'executed' }))).toMatchObject(left.executed);
    const overAllowance = await agent.propose('goodwill', { amount: 80 });
    expect(overAllowance).toMatchObject({ status: 'pending', reason: 'allowance used' });
    await ok(agent.post(overAllowance, 'cancel'));
    expect(await agent.propose('send_invoice', { to: 'known@example.com' })).toMatchObject({
      verdict: 'allow',
    });
    expect(await agent.refund(orders.rejected, 42)).toMatchObject({ code: 'recently_rejected' });
  });

  it('what was open finishes, and nothing runs twice', async () => {
    const { agent, admin, support, finance } = team;
    expect(shop.callsWith('halted')).toEqual([]);
    await ok(support.approve(left.pending));
    await ok(finance.approve(left.halfApproved));
    await ok(admin.send('DELETE', `/v1/halts/${halt.id}`));
    await ok(
      agent.post(left.claimed, 'result', { nonce: 'nonce-from-before-the-upgrade', outcome: 'executed' }),
    );
    for (const name of ['pending', 'halfApproved', 'halted', 'claimed'])
      expect(await agent.settled(left[name]), name).toMatchObject({ status: 'executed' });
    expect(await agent.settled(left.cutOff)).toMatchObject({ status: 'unknown' });
    await ok(admin.post(left.cutOff, 'resolution', { outcome: 'executed' }));

    if (way === 'kafka') await gate.topics.redeliver();
    const { rejected, cancelled, ...paid } = orders;
    for (const marker of [...Object.values(paid), 'halted', 'cut-off', 'to-forget'])
      expect(shop.callsWith(marker), marker).toHaveLength(1);
    for (const marker of [rejected, cancelled]) expect(shop.callsWith(marker), marker).toEqual([]);
  });

  it("the release's TypeScript SDK proposes, follows, votes and runs", async () => {
    const [agent, reviewer] = [team.agent, team.support].map(
      ({ url, token }) => new Secondkey({ url, token }),
    );
    expect(await agent.me()).toMatchObject({ id: team.agent.id });
    expect(await agent.tools()).toContainEqual(expect.objectContaining({ name: 'run_command' }));

    const call = { tool: 'run_command', args: { command: 'rm -r /tmp' } };
    const ran = [];
    const options = { key: unique('key'), run: ({ command }) => ran.push(command) };
    const performing = perform(agent, call, options);
    const pending = await nextPending(team.support, call.tool);
    expect((await reviewer.list({ awaiting: 'me' })).items).toMatchObject([{ id: pending.id }]);
    await reviewer.vote(pending, { decision: 'approve' });
    expect(await performing).toMatchObject({ status: 'executed', result: 1 });
    expect(await perform(agent, call, options)).toMatchObject({ status: 'executed', result: 1 });
    expect(ran).toEqual([call.args.command]);
    await expect(agent.propose({ ...call, args: {} }, options)).rejects.toMatchObject({
      code: 'idempotency_conflict',
    });

    const heard = [];
    for await (const { action } of agent.events({ after: '0', signal: AbortSignal.timeout(30_000) })) {
      if (action.id === pending.id) heard.push(action.status);
      if (heard.includes('executed')) break;
    }
    expect(heard).toContain('executed');
  });

  it("the release's Python SDK has a call reviewed, and runs it once", async () => {
    const agent = join(import.meta.dirname, 'agent.py');
    const [{ stdout }] = await Promise.all([
      releasedPython([agent, unique('key')], { SECONDKEY_TOKEN: team.agent.token }),
      nextPending(team.support, 'run_command').then((action) => ok(team.support.approve(action))),
    ]);
    expect(JSON.parse(stdout)).toEqual({
      ran: ['ls /'],
      outcomes: [
        ['executed', 'done'],
        ['executed', 'done'],
      ],
      conflict: 'idempotency_conflict',
    });
  });

  it("the release's CLI proposes, decides, halts and manages people", async () => {
    const as = ({ token }, ...args: string[]) => printed(releasedCli(args, { SECONDKEY_TOKEN: token }));
    const { agent, admin, support } = team;
    const orderId = shop.addOrder();
    const args = JSON.stringify({ orderId, amount: 42 });
    const { id } = JSON.parse(
      await as(agent, 'actions', 'propose', 'issue_refund', '--args', args, '--json'),
    );
    await agent.read({ id }, '?wait=30&until=pending');
    expect(await as(support, 'actions', 'list', '--mine')).toContain(id.slice(0, 12));
    expect(await as(support, 'actions', 'show', id)).toContain(orderId);
    expect(await as(support, 'actions', 'approve', id, '--wait', '30')).toContain('executed');
    expect(shop.callsWith(orderId)).toHaveLength(1);

    await as(admin, 'resume', JSON.parse(await as(admin, 'halt', 'a drill', '--json')).id);
    await as(admin, 'principals', 'add', 'auditor', '--kind', 'person', '--roles', 'auditor');
    expect(await as(admin, 'principals', 'list')).toMatch(/auditor.*person/);
  });

  it.runIf(way === 'kafka')(
    "the release's publisher is heard, and its consumer reads every decision",
    async () => {
      const { tenant, agent, admin, support } = team;
      const connection = {
        kafka: { brokers: gate.env.SECONDKEY_KAFKA_BROKERS.split(',') },
        deployment: gate.deployment,
        topicPrefix: gate.env.SECONDKEY_TOPIC_PREFIX,
      };
      const publisher = new ProposalPublisher({
        ...connection,
        tenant,
        agent: agent.id,
        privateKey: agentPem,
      });
      const heard = { actions: new Map(), refusals: [], halts: new Map(), faults: [] };
      const stopping = new AbortController();
      const consuming = consumeDecisions({
        ...connection,
        groupId: unique('frontend'),
        approvalKeys: [publicKeyOf((await gate.signer('approval')).key)],
        signal: stopping.signal,
        onAction: (action) => heard.actions.set(action.id, action),
        onRefusal: ({ code }) => heard.refusals.push(code),
        onHalt: ({ id, lifted }) => heard.halts.set(id, lifted),
        onSetAside: (record) => heard.faults.push(record),
        onError: (error) => heard.faults.push(error),
      });
      onTestFinished(async () => {
        stopping.abort();
        await Promise.all([consuming, publisher.close()]);
      });

      const call = { tool: 'issue_refund', args: { orderId: shop.addOrder(), amount: 42 } };
      const id = await publisher.propose(call, { key: 'published' });
      await until('it is pending', () => heard.actions.get(id)?.status === 'pending');
      await ok(support.approve(heard.actions.get(id)));
      await agent.settled({ id });
      await publisher.propose(executedCall, { key: 'published' });

      const { items } = await admin.list();
      await expect
        .poll(() => heard, { timeout: 30_000 })
        .toSatisfy(
          ({ actions, refusals, halts }) =>
            items.every(({ id, status }) => actions.get(id)?.status === status) &&
            refusals.includes('idempotency_conflict') &&
            halts.get(halt.id),
        );
      expect(heard.faults).toEqual([]);
      expect(shop.callsWith(call.args.orderId)).toHaveLength(1);
    },
  );

  it.runIf(way === 'kafka')("the release's Python program proposes and follows on Kafka", async () => {
    await gate.root.addPrincipal({ id: 'refund-agent', kind: 'agent', keys: [publicKeyOf(agentKey)] });
    const [pem, trusted] = [join(gate.dir, 'agent.pem'), join(gate.env.SECONDKEY_KEYS, 'trusted.json')];
    await writeFile(pem, agentPem);
    const orderId = shop.addOrder();
    const { stdout, stderr } = await releasedPython(['examples/kafka_refund.py', pem, trusted, orderId, '5']);
    expect(stdout).toMatch(/^executed: /m);
    expect(stderr).not.toContain('Set a record aside');
    expect(shop.callsWith(orderId)).toHaveLength(1);
  });

  it("the release's log goes on unchanged, and its export and proof verify", async () => {
    expect((await gate.log()).slice(0, log.length)).toEqual(log);
    expect(await verify(todaysCli, 'before.jsonl', '--until', exportedAt)).toMatchObject({ valid: true });
    expect(await verify(todaysCli, 'before.proof.json')).toMatchObject({
      valid: true,
      story: { actions: [{ id: left.superseded.id }, { id: left.edited.id }] },
    });
  });

  it('the whole log, and a proof that spans the upgrade, verify whichever CLI fetched them', async () => {
    await Promise.all((await team.admin.list()).items.map((action) => gate.logged(action)));
    if (way === 'kafka') await gate.topics.drained();
    for (const maker of [todaysCli, releasedCli]) {
      await saveEvidence(maker, 'after', left.halfApproved);
      expect(await verify(todaysCli, 'after.jsonl')).toMatchObject({ valid: true, inFlight: 0 });
      expect(await verify(todaysCli, 'after.proof.json')).toMatchObject({ valid: true });
    }
    expect(await verify(todaysCli)).toMatchObject({ valid: true });
  });

  it("the release's verifier refuses the steps that it cannot read", async () => {
    expect(await releasedCli(['audit', 'verify'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('does not start as proposed'),
    });
  });
});
