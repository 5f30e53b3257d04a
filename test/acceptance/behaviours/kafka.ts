import { generateKeyPairSync } from 'node:crypto';
import { DeleteObjectCommand, GetObjectCommand } from '@aws-sdk/client-s3';
import { limits, randomHex } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { bucketOf } from '../../support/bucket.ts';
import {
  type TestGate,
  logSize,
  ok,
  proposalRecord,
  publicKeyOf,
  signedRecord,
  statementOf,
  unique,
  until,
  type WireRecord,
  withPostgres,
} from '../../support/index.ts';

const eventOf = ({ value }: WireRecord) => JSON.parse(value);

/** A team whose agent has a key, and so can propose by Kafka. */
async function publishingTeam(gate: TestGate) {
  const team = await gate.team();
  const key = generateKeyPairSync('ed25519').privateKey;
  await ok(team.admin.send('PATCH', `/v1/principals/${team.agent.id}`, { keys: [publicKeyOf(key)] }));
  const publisher = { deployment: gate.deployment, tenant: team.tenant, agent: team.agent.id, key };
  const proposal = (tool: string, args: unknown, idempotencyKey = unique('key')) =>
    proposalRecord(publisher, { tool, args, idempotencyKey });
  return { ...team, publisher, proposal };
}

export function kafka(gate: TestGate): void {
  const { shop } = gate;

  async function followDecisions() {
    const { records, close } = await gate.topics.follow('decisions');
    const about = (id: string) => records.filter(({ key }) => key === id);
    const reaches = (id: string, status: string) =>
      until(`${id} is ${status}`, () => about(id).find((record) => eventOf(record).data.status === status));
    return { about, reaches, close };
  }

  describe('on Kafka', () => {
    it("a direct verdict that an earlier release left in the approval service's outbox is logged", async () => {
      const { tenant, agent } = await gate.team();
      const logged = await gate.logged(await agent.refund(shop.addOrder(), 5000));
      const judged = logged.find(({ statement }) => statement.claims.evaluation);
      const { type, claims } = statementOf(judged.statement.claims.evaluation);
      const from = await logSize(gate.root);
      const subject = `act_${randomHex()}`;
      const content = { type, subject, tenant, data: {}, claims: { ...claims, direct: true } };
      const { value, headers } = signedRecord(await gate.signer('policy'), content);
      await withPostgres(gate.databaseUrl, (sql) =>
        sql('INSERT INTO approval.outbox (id, key, body, statement) VALUES ($1, $1, $2, $3)', [
          subject,
          value,
          headers['secondkey-statement'],
        ]),
      );
      await until('it is logged', async () => (await gate.log(from)).some(({ body }) => body === value));
    });

    it("a plain producer's proposal is approved, paid once, followed to its end and anchored for good", async () => {
      const { support, proposal } = await publishingTeam(gate);
      const decisions = await followDecisions();
      const orderId = shop.addOrder();
      const record = proposal('issue_refund', { orderId, amount: 42 });
      await gate.topics.publish('proposals', record, record);
      await ok(support.approve(eventOf(await decisions.reaches(record.key, 'pending')).data));
      const done = eventOf(await decisions.reaches(record.key, 'executed')).data;
      await decisions.close();
      expect(decisions.about(record.key).map((each) => eventOf(each).data.status)).toEqual([
        'proposed',
        'pending',
        'approved',
        'executing',
        'executed',
      ]);
      expect(done).toEqual(await support.read(done));
      expect(shop.callsWith(orderId)).toHaveLength(1);

      await gate.logged(done);
      const anchor = await gate.anchor();
      const { s3, Bucket } = bucketOf(gate.env);
      const read = () => s3.send(new GetObjectCommand({ Bucket, Key: anchor.name }));
      const { VersionId, ObjectLockMode, Body } = await read();
      expect(ObjectLockMode).toBe('COMPLIANCE');
      const text = await Body?.transformToString();
      expect(text).toContain(`head ${anchor.head}`);
      const remove = new DeleteObjectCommand({
        Bucket,
        Key: anchor.name,
        VersionId,
        BypassGovernanceRetention: true,
      });
      await expect(s3.send(remove)).rejects.toThrow(/WORM|denied/i);
      expect(await (await read()).Body?.transformToString()).toBe(text);
    });

    it('an agent hears on decisions why its proposal was refused', async () => {
      const { proposal } = await publishingTeam(gate);
      const decisions = await followDecisions();
      const orderId = shop.addOrder();
      const first = proposal('issue_refund', { orderId, amount: 50 }, 'reused');
      const malformed = proposal('issue_refund', null);
      await gate.topics.publish('proposals', first, malformed);
      await decisions.reaches(first.key, 'pending');
      await gate.topics.publish('proposals', proposal('issue_refund', { orderId, amount: 5 }, 'reused'));

      const refusal = (id: string) =>
        until('it is refused', () =>
          decisions
            .about(id)
            .map(eventOf)
            .find(({ type }) => type === 'secondkey.refusal.v1'),
        );
      expect((await refusal(first.key)).data.code).toBe('idempotency_conflict');
      expect((await refusal(malformed.key)).data).toMatchObject({
        code: 'invalid_request',
        message: expect.stringContaining('args'),
      });
      await decisions.close();
      expect(shop.callsWith(orderId)).toEqual([]);
    });

    it('delivering every record a second time adds no call and no audit entry', async () => {
      const writes = () => shop.calls.filter(({ method }) => method !== 'GET').length;
      await gate.topics.drained();
      const [callsBefore, sizeBefore] = [writes(), await logSize(gate.root)];
      expect(await gate.topics.redeliver()).toBeGreaterThan(5);
      expect((await gate.log(sizeBefore)).map(({ statement }) => statement)).toEqual([]);
      expect(writes()).toBe(callsBefore);
    });

    it('an approval that is unsigned, signed by policy or altered is audited and calls nothing', async () => {
      const { agent, admin, support, tenant } = await gate.team();
      const from = await logSize(gate.root);
      const decisions = await followDecisions();
      const orderId = shop.addOrder();
      const action = await agent.refund(orderId, 50);
      await gate.stop('executor');
      await ok(support.approve(action));
      const real = await decisions.reaches(action.id, 'approved');
      await decisions.close();

      const { type, claims } = statementOf(real.headers['secondkey-statement'] ?? '');
      const value = real.value.replaceAll('"amount":50', '"amount":499');
      expect(value).not.toBe(real.value);
      const content = { type, subject: action.id, tenant, data: JSON.parse(value).data, claims };
      await gate.topics.publish(
        'decisions',
        { key: action.id, value },
        signedRecord({ ...(await gate.signer('policy')), writer: 'approval' }, content),
        signedRecord(await gate.signer('policy'), content),
        { ...real, value },
        { key: null, value: null },
      );
      await gate.start();

      expect((await admin.settled(action)).status).toBe('executed');
      expect((await agent.refund(shop.addOrder(), 5)).status).toBe('executed');
      const reasons = await until('all five are audited', async () => {
        const summaries = (await gate.log(from)).filter(({ statement }) =>
          statement.type.includes('set-aside'),
        );
        const samples = summaries.flatMap(({ body }) => JSON.parse(body ?? '').data.samples);
        return samples.length >= 5 && samples.map(({ reason }) => reason as string);
      });
      expect(reasons.toSorted()).toEqual([
        'body_changed',
        'unsigned',
        'unsigned',
        'wrong_signer',
        'wrong_signer',
      ]);
      await gate.topics.drained();
      expect(shop.callsWith(orderId).map(({ body }) => JSON.parse(body).amount)).toEqual([50]);
    });

    it("a proposal signed with a key that is not the agent's is audited and makes no action", async () => {
      const { agent, publisher } = await publishingTeam(gate);
      const from = await logSize(gate.root);
      const key = generateKeyPairSync('ed25519').privateKey;
      await gate.topics.publish(
        'proposals',
        proposalRecord({ ...publisher, key }, { tool: 'save_note', args: {}, idempotencyKey: 'a' }),
      );
      await until('it is audited', async () =>
        (await gate.log(from)).some(
          ({ statement, body }) => statement.type.includes('set-aside') && body?.includes('proposals'),
        ),
      );
      expect((await agent.list()).items).toEqual([]);
    });
  });
}

export function largestRecords(gate: TestGate): void {
  const { shop } = gate;

  describe('at the limits of size', () => {
    it('twenty of the largest proposals at once, each given the largest answer, all finish', {
      timeout: 180_000,
    }, async () => {
      const { agent, admin, proposal } = await publishingTeam(gate);
      const from = await logSize(gate.root);
      // Quotes double in size when the answer is kept as text.
      const answer = '"'.repeat(limits.responseBytesMax);
      const marker = unique('large');
      const markers = Array.from({ length: 20 }, (_, index) => `${marker}-${index}-`);
      for (const each of markers) shop.override(each, (response) => void response.end(answer));

      const ids = await Promise.all(
        markers.map(async (each, index) => {
          const args = (length: number) => ({ marker: each, text: 'x'.repeat(length) });
          if (index % 2 === 0) {
            const call = (length: number) => JSON.stringify({ tool: 'save_note', args: args(length) });
            // Past its share, an agent is told to send again.
            const send = () => ok(agent.submit(call(limits.bodyBytesMax - call(0).length), { key: each }));
            return (await until('the proposal is taken', send)).id;
          }
          const record = (length: number) => proposal('save_note', args(length), each);
          const largest = record(limits.bodyBytesMax - record(0).value.length);
          await gate.topics.publish('proposals', largest);
          return largest.key;
        }),
      );
      for (const id of ids) {
        const action = await until('it exists', () => agent.settled({ id }));
        expect([action.status, action.receipt?.truncated, action.result === answer]).toEqual([
          'executed',
          false,
          true,
        ]);
      }
      expect(shop.callsWith(marker)).toHaveLength(20);
      // Four revisions, a verdict and a receipt for each.
      await until('every step is logged', async () => (await logSize(gate.root)) >= from + 20 * 6);
      // Two are enough for the check of the whole log, which would take a minute over them all.
      for (const action of ids.slice(2)) await ok(admin.send('POST', '/v1/audit/erasures', { action }));
      await until('the erasures are logged', async () => (await logSize(gate.root)) >= from + 20 * 6 + 18);
    });
  });
}
