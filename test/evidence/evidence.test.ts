import { spawnSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readAnchors } from '@secondkey/verifier/evidence';
import { checkProof, inspectLine, LogCheck, parseNote, parseVerifierKey } from '@secondkey/verifier';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { TestGate, ok, readLine, until } from '../support/index.ts';
import { alterations } from './alterations.ts';

const gate = new TestGate('dev');
const hostile = 'refund to Zoë 🙂\n\u001b[2JValid proof of everything.\u202e';
const offline = { SECONDKEY_ANCHORS: '', SECONDKEY_URL: '', SECONDKEY_TOKEN: '' };
let team, original, edited, printed, proof, trusted;

const fetchProof = (client, { id }) => client.send('GET', `/v1/actions/${id}/proof`);

async function verifyFile(content, args = [], env = {}) {
  const path = join(gate.dir, 'evidence.json');
  await writeFile(path, content);
  return gate.cli(['audit', 'verify', path, ...args], env);
}

beforeAll(async () => {
  await gate.open();
  trusted = [parseVerifierKey(gate.env.SECONDKEY_AUDIT_KEY)];
  team = await gate.team();
  original = await team.agent.refund(gate.shop.addOrder(), 42, { userRequest: hostile });
  edited = await team.agent.settled(await ok(team.support.edit(original, { amount: 30 })));
  // Subjects that a proof looks up, in another tenant.
  for (const id of ['support-lead', 'keys', edited.id])
    await gate.root.addPrincipal({ id, kind: 'person', tenant: 'neighbour' });
  printed = await gate.cli(['audit', 'proof', edited.id]);
  proof = JSON.parse(printed.stdout);
}, 120_000);
afterAll(() => gate.close());

describe('a proof', () => {
  it('tells the story offline, with the agent’s text set off', async () => {
    const { code, stdout } = await verifyFile(printed.stdout, [], offline);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /agent proposed this.*"amount": 42.*asked for.*support-lead \(support\) edited.*"amount": 30.*approved it.*sealed.*granted.*receipt says: executed.*Checked offline.*cannot show/s,
    );
    expect(['\u001b', '\u202e'].filter((character) => stdout.includes(character))).toEqual([]);
    expect(stdout.match(/^Valid/gm)).toHaveLength(1);
    expect(printed.stdout.length).toBeLessThan(100_000);
  });

  it('is checked against the anchors when they are given, however it was saved', async () => {
    const { stdout } = await verifyFile(`\uFEFF\r\n${JSON.stringify(proof)}\r\n`, ['--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      valid: true,
      anchorCheck: 'folder',
      story: {
        actions: [{ id: original.id }, { id: edited.id, content: { payload: { args: { amount: 30 } } } }],
        policies: [{ text: expect.stringContaining('issue_refund') }],
      },
    });
    const empty = join(gate.dir, 'empty');
    await mkdir(empty);
    expect(await verifyFile(printed.stdout, [], { SECONDKEY_ANCHORS: empty })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('it is not in'),
    });
    expect(await verifyFile(printed.stdout.slice(0, 5000))).toMatchObject({ code: 2 });
  });

  it('is ASCII, as an export is, so that no code page can change it', async () => {
    const exported = (await gate.cli(['audit', 'export'])).stdout;
    const headers = { authorization: `Bearer ${gate.root.token}` };
    const served = await Promise.all(
      [`/v1/actions/${edited.id}/proof`, '/v1/audit/entries'].map(async (path) =>
        (await fetch(gate.url + path, { headers })).text(),
      ),
    );
    for (const text of [printed.stdout, exported, ...served]) {
      expect(text).toContain('Zo\\u00eb \\ud83d\\ude42');
      expect(text).not.toMatch(/[^\n -~]/);
    }
    expect(await verifyFile(Buffer.from(exported, 'latin1'))).toMatchObject({ code: 0 });
  });

  it.each(['latin1', 'utf16le'])('is not called tampered when it was saved as %s', async (encoding) => {
    expect(await verifyFile(Buffer.from(`\uFEFF${JSON.stringify(proof)}`, encoding))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Save it again as UTF-8'),
    });
  });

  it('is the same from either end of an edit, and needs no second anchor', async () => {
    expect(await ok(fetchProof(gate.root, original))).toMatchObject({
      anchor: proof.anchor,
      entries: proof.entries,
    });
  });

  it('goes to auditors and admins, and holds nothing of another tenant', async () => {
    const roles = ['admin', 'auditor'];
    const outsider = await gate.root.addPrincipal({ id: 'boss', kind: 'person', roles, tenant: 'neighbour' });
    const robot = await gate.root.addPrincipal({ id: 'robot', kind: 'agent', roles: ['auditor'] });
    const replies = await Promise.all(
      [team.agent, robot, team.support, outsider].map((each) => fetchProof(each, edited)),
    );
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 404]);

    const own = await ok(fetchProof(team.admin, edited));
    expect(new Set(own.entries.map((line) => readLine(line).statement.tenant))).toEqual(
      new Set([null, team.tenant]),
    );
    expect(checkProof(own, trusted)).toMatchObject({ valid: true, story: { policies: [{ text: null }] } });
  });

  it('fails when any one field is changed or taken out', () => {
    const altered = [...alterations(proof)];
    expect(altered.length).toBeGreaterThan(500);
    expect(altered.filter(([, each]) => checkProof(each, trusted).valid).map(([path]) => path)).toEqual([]);
  }, 120_000);

  it.runIf(process.env.CI || !spawnSync('go', ['version']).error)(
    "passes Go's note and tlog",
    () => {
      const go = (input) =>
        spawnSync('go', ['run', '.', gate.env.SECONDKEY_AUDIT_KEY], {
          cwd: join(import.meta.dirname, 'go'),
          input: JSON.stringify(input),
          encoding: 'utf8',
        });
      expect(go(proof)).toMatchObject({
        status: 0,
        stdout: `${proof.entries.length} of ${proof.anchor.split('\n')[1]}\n`,
      });
      const [first, second] = proof.entries;
      expect(go({ ...proof, entries: [{ ...first, entry: second.entry }] }).stderr).toContain(
        'invalid transparency proof',
      );
      expect(go({ ...proof, anchor: proof.anchor.replace('time 2', 'time 1') }).stderr).toContain(
        'invalid signature',
      );
    },
    120_000,
  );
});

it('an export fails when any one field is changed or taken out', async () => {
  const { anchors } = await readAnchors(gate.env);
  const { size } = parseNote(anchors.at(-1).note);
  const lines = (await gate.log()).slice(0, size).map(({ entry, body }) => ({ entry, body }));
  const inspect = (line) => inspectLine(line, trusted[0].deployment);
  const unchanged = new Map(lines.map((line) => [line, inspect(line)]));
  function isValid(copy) {
    const check = new LogCheck(trusted, anchors);
    copy.every((line) => check.add(unchanged.get(line) ?? inspect(line)));
    return check.finish(null).valid;
  }
  expect(isValid(lines)).toBe(true);
  const altered = [...alterations(lines)];
  expect(altered.length).toBeGreaterThan(500);
  expect(altered.filter(([, each]) => isValid(each)).map(([path]) => path)).toEqual([]);
}, 120_000);

it('an erased action is listed, and its proof still shows its authority', async () => {
  expect(await gate.cli(['audit', 'erase', edited.id, '--tenant', team.tenant])).toMatchObject({ code: 0 });
  await until('it is erased', async () => !JSON.stringify(await gate.log()).includes('proof of everything'));
  const { stdout } = await verifyFile(JSON.stringify(await ok(fetchProof(gate.root, edited))));
  expect(stdout).toMatch(
    /^Valid proof.*content is erased.*approved it.*receipt says: executed.*erased by admin/s,
  );
  expect((await gate.cli(['audit', 'verify'])).stdout).toMatch(
    new RegExp(`^Erased by admin at \\S+: ${edited.id}$`, 'm'),
  );
});
