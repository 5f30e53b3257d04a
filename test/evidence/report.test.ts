import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { byText, ok, TestGate, todaysBundle, until } from '../support/index.ts';

const gate = new TestGate('dev');
const { shop } = gate;
let team, actions, midway;

const linesOf = (text) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
async function cli(...args) {
  const { code, stdout, stderr } = await gate.cli(['audit', ...args, '--token', team.admin.token]);
  expect(code, stderr).toBe(0);
  return stdout;
}
const rows = async (...args) => linesOf(await cli('report', '--format', 'jsonl', ...args));

beforeAll(async () => {
  await gate.open();
  team = await gate.team();
  const { agent, support, finance } = team;
  const large = await agent.refund(shop.addOrder(), 450, { onBehalfOf: '=cmd|calc', runId: 'zoë;=1+1\n@x' });
  for (const person of [support, finance]) await ok(person.approve(large));
  const rejected = await ok(support.reject(await agent.refund(shop.addOrder(), 42), '-1, "no"'));
  actions = [await agent.settled(large), rejected];
  midway = new Date(Date.now() + 1).toISOString();
  await (await gate.team()).agent.refund(shop.addOrder(), 5);
  actions.push(await agent.refund(shop.addOrder(), 900), await agent.refund(shop.addOrder(), 43));
  for (const action of actions) await gate.logged(action);
});
afterAll(() => gate.close());

describe('a report', () => {
  test("has one row for each of the tenant's actions, which names its entry in the log", async () => {
    const [reported, log] = [await rows(), await gate.log()];
    expect(reported).toMatchObject([
      {
        status: 'executed',
        receipt: 'executed',
        verdict: 'ask',
        approvedBy: 'support-lead finance-lead',
        onBehalfOf: '=cmd|calc',
      },
      {
        status: 'rejected',
        rejectedBy: 'support-lead',
        comment: '-1, "no"',
        decidedAt: actions[1].updatedAt,
      },
      { status: 'blocked', verdict: 'block', reason: 'over the hard limit of $500', decidedAt: null },
      { status: 'pending', tool: 'issue_refund', args: JSON.stringify(actions[3].args) },
    ]);
    expect(reported.map(({ entry }) => log[entry].statement)).toMatchObject(
      actions.map(({ id, revision, payloadHash }) => ({ subject: id, claims: { revision, payloadHash } })),
    );
  });

  test('is bounded by the time of the proposal, and is for auditors and admins', async () => {
    const ids = async (...args) => (await rows(...args)).map(({ action }) => action);
    expect([await ids('--to', midway), await ids('--from', midway)].flat()).toEqual(
      actions.map(({ id }) => id),
    );
    expect(await ids('--from', '2999-01-01')).toEqual([]);
    expect((await team.support.send('GET', '/v1/audit/report.csv')).status).toBe(403);
    expect((await team.support.send('GET', '/v1/actions.csv')).status).toBe(403);
  });

  test('has every tenant for an auditor of the gate, whose list has only their own', async () => {
    expect((await ok(gate.root.send('GET', '/v1/audit/report'))).rows).toHaveLength(5);
    const headers = { authorization: `Bearer ${gate.root.token}` };
    const list = await fetch(`${gate.url}/v1/actions.csv`, { headers });
    expect((await list.text()).trim().split('\n')).toHaveLength(1);
  });

  test("is the same as a download, in which nobody's text is a formula or a new line", async () => {
    const headers = { authorization: `Bearer ${team.admin.token}` };
    const csv = await cli('report');
    const download = await fetch(`${gate.url}/v1/audit/report.csv`, { headers });
    expect(Buffer.from(await download.arrayBuffer()).toString()).toBe(csv);
    expect(csv).toMatch(/^\uFEFFaction,tenant,proposedAt,/);
    expect(csv.split(/\r\n|\n/)).toHaveLength(6);
    expect(csv).toContain(`,'=cmd|calc,zoë;'=1+1`);
    expect(csv).toContain(`,"'-1, ""no""",`);
  });
});

test('a feed outlasts the gate and its own end, and skips nothing', async () => {
  const cursor = join(gate.dir, 'cursor');
  let printed = '';
  function follow() {
    const env = { ...gate.env, SECONDKEY_TOKEN: team.admin.token };
    const child = spawn(process.execPath, [todaysBundle, 'audit', 'report', '--cursor-file', cursor], {
      env,
    });
    child.stdout.on('data', (text) => (printed += text));
    onTestFinished(() => child.kill());
    return child;
  }
  const fed = (count) => until(`${count} rows have come`, () => printed.split('\n').length > count);
  const blocked = () => team.agent.refund(shop.addOrder(), 901);

  const first = follow();
  await fed(3);
  await gate.stop();
  await gate.start();
  const later = [await blocked()];
  await fed(4);
  await until(
    'the place is kept',
    () => Number(readFileSync(cursor, 'utf8')) > linesOf(printed).at(-1).entry,
  );
  first.kill('SIGKILL');
  await once(first, 'close');
  later.push(await blocked());
  follow();
  await fed(5);
  expect(
    linesOf(printed)
      .map(({ action }) => action)
      .toSorted(byText),
  ).toEqual([...actions.slice(0, 3), ...later].map(({ id }) => id).toSorted(byText));
});

test('a feed from a time has what ended since, whenever it was proposed', async () => {
  const pending = await team.agent.refund(shop.addOrder(), 44);
  const from = new Date(Date.parse(pending.updatedAt) + 1).toISOString();
  await gate.logged(await ok(team.support.reject(pending)));
  const { rows } = await ok(team.admin.send('GET', `/v1/audit/report?feed=true&from=${from}`));
  expect(rows.map(({ action }) => action)).toEqual([pending.id]);
});

test('erasing before a time takes only what had ended by then, and its rows keep who decided', async () => {
  const erased = async () => (await team.admin.list()).items.filter(({ erasedAt }) => erasedAt);
  expect(await cli('erase', '--before', midway, '--dry-run')).toBe(
    'Actions that would be erased: 2. Nothing was.\n',
  );
  expect((await gate.cli(['audit', 'erase', '--before', '2999-01-01'])).stderr).toContain('in the future');
  expect(await erased()).toEqual([]);

  expect(JSON.parse(await cli('erase', '--before', midway, '--json')).erased).toEqual([
    actions[0].id,
    actions[1].id,
  ]);
  expect(await cli('erase', '--before', midway)).toBe('Actions erased: 0.\n');
  for (const action of await erased()) await gate.logged(action);
  expect((await rows())[0]).toMatchObject({
    verdict: 'ask',
    approvedBy: 'support-lead finance-lead',
    args: null,
    onBehalfOf: null,
    erasedAt: expect.any(String),
  });
  expect(await cli('erase', '--before', new Date().toISOString(), '--dry-run')).toContain(
    `  ${actions[3].id}`,
  );
});
