import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { DeleteObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import canonicalize from 'canonicalize';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { bucketOf } from '../../support/bucket.ts';
import {
  dump,
  type TestGate,
  type LogEntry,
  logSize,
  ok,
  readLine,
  restore,
  signedRecord,
  unique,
  until,
} from '../../support/index.ts';

const leafHash = (entry: string) => createHash('sha256').update('\0').update(entry).digest('hex');

function expectOneChain(entries: LogEntry[]): void {
  expect(entries.map(({ fields }) => fields.seq)).toEqual([...entries.keys()]);
  expect(entries.slice(1).map(({ fields }) => fields.prev)).toEqual(
    entries.slice(0, -1).map(({ entry }) => leafHash(entry)),
  );
}

/** These damage the log, so they have a gate to themselves. */
export function evidence(gate: TestGate): void {
  describe('the evidence', () => {
    let anchor;
    let action;
    let entries: LogEntry[];
    let backup;

    async function verify(args: string[] = [], env = {}) {
      const { code, stdout, stderr } = await gate.cli(['audit', 'verify', ...args], env);
      return { code, said: stdout + stderr };
    }
    const naming = (seq: number) => ({
      code: 1,
      said: expect.stringMatching(new RegExp(`entry ${seq}\\b`, 'i')),
    });
    const namingTheAnchor = () => ({ code: 1, said: expect.stringContaining(anchor.name) });

    /** Starts from the log as it was anchored. */
    const tamper = (change) =>
      gate.asOwner(['audit'], async (sql) => {
        await restore(sql, backup);
        await change(sql);
      });
    const cutAt = (size: number) => tamper((sql) => sql('DELETE FROM audit.entries WHERE seq >= $1', [size]));

    beforeAll(async () => {
      await gate.open();
      const { agent, support } = await gate.team();
      const awkward =
        '{"b":1.10,"10":1e-7,"2":-0,"nested":{"composed":"\u00e9","decomposed":"e\u0301","mark":"before"}}';
      const note = await ok(agent.submit(`{"tool":"save_note","args":${awkward}}`, { query: '?wait=30' }));
      const pending = await agent.refund(gate.shop.addOrder(), 42);
      await ok(support.approve(pending));
      action = await agent.settled(pending);
      await Promise.all([gate.logged(note), gate.logged(action)]);
      if (gate.way === 'kafka') await gate.topics.drained();
      anchor = await gate.anchor();
      entries = await gate.log();
      await gate.asOwner([], async (sql) => {
        await restore(sql, await dump(sql, ['approval', 'executor', 'audit']));
        backup = await dump(sql, ['audit']);
      });
    }, 120_000);
    afterAll(() => gate.close());

    it('verifies after a dump and restore, with awkward values in it', async () => {
      expect(await verify()).toMatchObject({ code: 0 });
      expect((await gate.log()).slice(0, entries.length)).toEqual(entries);
      expectOneChain(entries);
      expect((await gate.root.send('GET', '/v1/me')).status).toBe(200);
    });

    it('verifies as a copy, which fails at the entry whose amount is changed', async () => {
      const { stdout } = await gate.cli(['audit', 'export']);
      const path = join(gate.dir, 'copy.jsonl');
      await writeFile(path, stdout);
      expect(await verify([path])).toMatchObject({ code: 0 });

      const lines = (await gate.cli(['audit', 'export', '--whole'])).stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
      const seq = lines
        .map(readLine)
        .findIndex(
          ({ statement }) => statement.subject === action.id && statement.claims.status === 'approved',
        );
      lines[seq].body = lines[seq].body.replace('"amount":42', '"amount":24');
      await writeFile(
        path,
        lines.map((line) => `${JSON.stringify(line)}\n`),
      );
      expect(await verify([path])).toEqual(naming(seq));
    });

    it('cannot be checked, and is never called valid, when the anchors are out of reach', async () => {
      const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
      onTestFinished(() => void server.close());
      await once(server, 'listening');
      const env =
        gate.way === 'dev'
          ? { SECONDKEY_ANCHORS: join(gate.dir, 'missing') }
          : { SECONDKEY_S3_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
      expect(await verify([], env)).toMatchObject({ code: 2 });
    });

    it.runIf(gate.way === 'kafka')(
      'has a proof of an action, which is checked against the locked bucket',
      async () => {
        const path = join(gate.dir, 'proof.json');
        const { stdout } = await gate.cli(['audit', 'proof', action.id]);
        await writeFile(path, stdout);
        const { code, said } = await verify([path, '--json']);
        expect(code, said).toBe(0);
        expect(JSON.parse(said)).toMatchObject({
          valid: true,
          anchorCheck: 'locked',
          story: { actions: [{ id: action.id, content: { payload: { args: { amount: 42 } } } }] },
        });

        await writeFile(path, stdout.replaceAll(/(?<=amount\\*":)42/g, '24'));
        expect(await verify([path])).toMatchObject({ code: 1 });
      },
    );

    it('names the anchor when the last three entries are deleted', async () => {
      await cutAt(anchor.size - 3);
      expect(await verify()).toEqual(namingTheAnchor());
    });

    // The checks that follow are the same wherever the log is kept, and a folder has no versions to hide behind.
    if (gate.way === 'dev') return;

    it('fails at exactly the entry in which one nested value is changed', async () => {
      const seq = entries.findLastIndex(({ body }) => body?.includes('"mark":"before"'));
      const changed = entries[seq].body.replace('"before"', '"after"');
      await tamper((sql) =>
        sql('UPDATE audit.entries SET body = $2, copies = NULL WHERE seq = $1', [seq, changed]),
      );
      expect(await verify()).toEqual(naming(seq));
    });

    it('names the anchor when every entry is deleted', async () => {
      await cutAt(0);
      expect(await verify()).toEqual(namingTheAnchor());
    });

    it('names the anchor when every entry is rewritten and rehashed', async () => {
      await tamper(async (sql) => {
        await sql('DELETE FROM audit.entries WHERE seq >= $1', [entries.length]);
        let prev = entries[0]?.fields.prev;
        for (const { fields } of entries) {
          const time = new Date(Date.parse(String(fields.time)) + 1).toISOString();
          const entry = canonicalize({ ...fields, time, prev }) ?? '';
          prev = leafHash(entry);
          await sql('UPDATE audit.entries SET entry = $1 WHERE seq = $2', [entry, fields.seq]);
        }
      });
      expect(await verify()).toEqual(namingTheAnchor());
    });

    it('names the anchor that a delete marker or a newer version hides', async () => {
      await cutAt(anchor.size - 3);
      const { s3, Bucket } = bucketOf(gate.env);
      await s3.send(new DeleteObjectCommand({ Bucket, Key: anchor.name }));
      expect(await verify()).toEqual(namingTheAnchor());
      await s3.send(new PutObjectCommand({ Bucket, Key: anchor.name, Body: 'nothing to see' }));
      expect(await verify()).toEqual(namingTheAnchor());
    });
  });
}

export function burst(gate: TestGate): void {
  it('500 changes at once become 500 entries of one chain', async () => {
    const from = await logSize(gate.root);
    const tenant = unique('crowd');
    const ids = Array.from({ length: 500 }, (_, index) => `person-${index}`);
    await Promise.all(ids.map((id) => gate.root.addPrincipal({ id, kind: 'person', tenant })));
    await until('all are logged', async () => (await logSize(gate.root)) >= from + ids.length);
    const entries = await gate.log();
    const logged = entries.filter(({ statement }) => statement.tenant === tenant);
    expect(logged).toHaveLength(ids.length);
    expect(new Set(logged.map(({ statement }) => statement.claims.id))).toEqual(new Set(ids));
    expectOneChain(entries);
  });
}

export function twoAuditServices(gate: TestGate): void {
  it('two audit services make one chain of 500 records with equal times, through a rebalance', async () => {
    onTestFinished(() => gate.close());
    await gate.open({ start: false });
    const copy = await gate.copyOf('audit');
    onTestFinished(() => copy.stop('SIGKILL'));
    const signer = await gate.signer('approval');
    const time = new Date().toISOString();
    const claims = { principal: 'support-agent', attempted: 'vote', code: 'not_a_person' };
    const data = { ...claims, message: 'Only a person can vote.' };
    const records = Array.from({ length: 500 }, (_, index) =>
      signedRecord(signer, {
        type: 'secondkey.refusal.v1',
        subject: `act_${index}`,
        tenant: 'default',
        time,
        data,
        claims,
      }),
    );

    await Promise.all([gate.start('audit'), copy.start()]);
    await until('both are in the group', async () => (await gate.topics.members('audit')) === 2);
    await gate.topics.publish('decisions', ...records.slice(0, 250));
    await Promise.all([copy.stop(), gate.topics.publish('decisions', ...records.slice(250))]);
    await gate.start();
    await gate.topics.drained();

    const entries = await gate.log();
    const logged = entries.filter(({ statement }) => statement.time === time).map(({ body }) => body);
    expect(logged).toHaveLength(records.length);
    expect(new Set(logged)).toEqual(new Set(records.map(({ value }) => value)));
    expectOneChain(entries);
    expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
  });
}
