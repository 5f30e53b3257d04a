import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { generateKey } from '@secondkey/protocol';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import {
  type ConsumerOptions,
  consumeDecisions,
  ProposalPublisher,
  type PublisherOptions,
} from '../packages/sdk/src/kafka.ts';
import { TestGate, ok, publicKeyOf, signedRecord, statementOf, unique, until } from './support/index.ts';

const gate = new TestGate('kafka', inject('servers'));
const toClose: (() => Promise<unknown>)[] = [];
beforeAll(() => gate.open());
afterAll(async () => {
  await Promise.all(toClose.map((close) => close()));
  await gate.close();
});

const connection = () => ({
  kafka: { brokers: gate.env.SECONDKEY_KAFKA_BROKERS.split(',') },
  deployment: gate.deployment,
  topicPrefix: gate.env.SECONDKEY_TOPIC_PREFIX,
});
const refund = (amount = 42) => ({ tool: 'issue_refund', args: { orderId: gate.shop.addOrder(), amount } });

async function publishingTeam(options: Partial<PublisherOptions> = {}) {
  const team = await gate.team();
  const publisher = new ProposalPublisher({
    ...connection(),
    tenant: team.tenant,
    agent: team.agent.id,
    privateKey: generateKey(),
    ...options,
  });
  toClose.push(() => publisher.close());
  await ok(team.admin.send('PATCH', `/v1/principals/${team.agent.id}`, { keys: [publisher.publicKey] }));
  return { ...team, publisher };
}

async function frontend(tenant: string, options: Partial<ConsumerOptions> = {}) {
  const heard = { actions: [], refusals: [], halts: [], setAside: [], errors: [] };
  const stopping = new AbortController();
  const ended = consumeDecisions({
    ...connection(),
    groupId: unique('frontend'),
    approvalKeys: [publicKeyOf((await gate.signer('approval')).key)],
    tenant,
    signal: stopping.signal,
    onAction: (action) => heard.actions.push(action),
    onRefusal: (refusal) => heard.refusals.push(refusal),
    onHalt: (halt) => heard.halts.push(halt),
    onSetAside: ({ reason }) => heard.setAside.push(reason),
    onError: (error) => heard.errors.push(error),
    ...options,
  });
  const stop = () => (stopping.abort(), ended);
  toClose.push(stop);
  const reaches = (id: string, status: string) =>
    until(`${id} is ${status}`, () =>
      heard.actions.find((action) => action.id === id && action.status === status),
    );
  return { ...heard, reaches, stop };
}

test('a published refund is reviewed from decisions and paid once, in records that fit the schemas', async () => {
  const { tenant, publisher, support, admin } = await publishingTeam();
  const [heard, wire] = await Promise.all([
    frontend(tenant),
    gate.topics.follow('proposals', 'decisions', 'verdicts', 'executions'),
  ]);
  const call = refund();
  const [id, again] = await Promise.all([1, 2].map(() => publisher.propose(call, { key: 'one' })));
  expect(again).toBe(id);
  await ok(support.approve(await heard.reaches(id, 'pending')));
  expect(await heard.reaches(id, 'executed')).toEqual(await support.read({ id }));
  expect(heard.actions.map(({ revision }) => revision)).toEqual([1, 2, 3, 4, 5]);
  expect(gate.shop.callsWith(call.args.orderId)).toHaveLength(1);

  await publisher.propose(refund(), { key: 'one' });
  await (await admin.halt())();
  await until(
    'the refusal and the halt are heard',
    () => heard.refusals.length > 0 && heard.halts.length > 1,
  );
  expect(heard.refusals).toMatchObject([{ actionId: id, tenant, code: 'idempotency_conflict' }]);
  expect(heard.halts).toMatchObject([{ lifted: false }, { lifted: true }]);

  const types = () => new Set(wire.records.map(({ value }) => JSON.parse(value).type));
  await until('nine types of record have been read', () => types().size >= 9);
  const ajv = new Ajv2020({ validateFormats: false });
  for (const type of types()) {
    const [body, statement] = ['body', 'statement'].map((part) =>
      ajv.compile(
        JSON.parse(readFileSync(join(import.meta.dirname, `../schemas/${type}.${part}.json`), 'utf8')),
      ),
    );
    for (const { value, headers } of wire.records.filter(({ value }) => JSON.parse(value).type === type)) {
      expect(body({ ...JSON.parse(value), later: 1 }), ajv.errorsText(body.errors)).toBe(true);
      expect(statement(statementOf(headers['secondkey-statement'])), ajv.errorsText(statement.errors)).toBe(
        true,
      );
      // An enactment says everything in its statement.
      expect(body({ ...JSON.parse(value), data: {} })).toBe(type === 'secondkey.enactment.v1');
    }
  }
});

test('the sample in the docs proposes a refund and hears that it is pending', async () => {
  const privateKey = generateKey();
  const { tenant } = await publishingTeam({ privateKey });
  const docs = readFileSync(join(import.meta.dirname, '../docs/kafka.md'), 'utf8');
  const [, sample] = /```ts\nimport .*?\n(.*?)```/s.exec(docs);
  const shown = [];
  const given = {
    consumeDecisions,
    ProposalPublisher,
    connection: connection(),
    tenant,
    privateKey,
    orderId: gate.shop.addOrder(),
    trusted: JSON.parse(readFileSync(join(gate.env.SECONDKEY_KEYS, 'trusted.json'), 'utf8')),
    show: ({ status }) => shown.push(status),
  };
  await compileFunction(`return (async () => {${sample}})()`, Object.keys(given))(...Object.values(given));
  expect(shown).toEqual(['proposed', 'pending']);
});

describe.concurrent('the publisher', () => {
  test('loses nothing when a send fails after the broker has taken it', async () => {
    let cutsLeft = 0;
    const socketFactory = ({ host, port, onConnect }): Socket => {
      const socket = connect({ host, port }, onConnect);
      const write = socket.write.bind(socket);
      socket.write = (bytes: Buffer) => {
        if (bytes.includes('issue_refund') && cutsLeft-- > 0) {
          socket.removeAllListeners('data');
          void once(socket, 'data').then(() => socket.destroy(new Error('the answer was lost')));
        }
        return write(bytes);
      };
      return socket;
    };
    const { publisher, support } = await publishingTeam({ kafka: { ...connection().kafka, socketFactory } });
    const burst = () =>
      Promise.all(Array.from({ length: 6 }, () => publisher.propose(refund(), { key: unique('key') })));
    const ids = await burst();
    cutsLeft = 2;
    ids.push(...(await burst()), ...(await burst()));
    expect(cutsLeft).toBeLessThan(0);
    await until('every proposal is an action', async () => (await support.list()).items.length >= 18);
    expect(new Set((await support.list()).items.map(({ id }) => id))).toEqual(new Set(ids));
  });

  test('gives up in time, or on an abort, when Kafka will not take a proposal', async () => {
    const { publisher } = await publishingTeam({ topicPrefix: unique('missing'), retryForMs: 1000 });
    await expect(publisher.propose(refund(), { key: 'a' })).rejects.toMatchObject({
      code: 'unreachable',
      cause: expect.any(Error),
    });
    await expect(
      publisher.propose(refund(), { key: 'a', signal: AbortSignal.timeout(10) }),
    ).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test('names what is wrong with a call before sending it', async () => {
    const { publisher } = await publishingTeam();
    const codeOf = (change: object, key = 'a') =>
      publisher.propose({ ...refund(), ...change }, { key }).catch(({ code }) => code);
    expect(await codeOf({ args: { amount: Number.NaN } })).toBe('invalid_json');
    expect(await codeOf({ args: { amount: 2 ** 60 } })).toBe('invalid_json');
    expect(await codeOf({ args: { text: 'x'.repeat(3e6) } })).toBe('too_large');
    expect(await codeOf({ context: { onbehalfof: 'sam' } })).toBe('invalid_request');
    expect(await codeOf({}, 'a\nb')).toBe('invalid_request');
  });
});

describe('the consumer', () => {
  /** Revisions of a real action under another tenant and id, in one partition so that their order is known. */
  async function revisions() {
    const real = await (await gate.team()).agent.refund(gate.shop.addOrder(), 42);
    const [tenant, id, signer] = [
      unique('tenant'),
      `act_${crypto.randomUUID().replaceAll('-', '')}`,
      await gate.signer('approval'),
    ];
    const record = (revision: number, { by = {}, data = {}, content = {} } = {}) => {
      const { status, code, agent, payloadHash } = real;
      return signedRecord(
        { ...signer, ...by },
        {
          type: 'secondkey.action.v1',
          subject: id,
          tenant,
          data: { ...real, id, tenant, revision, ...data },
          claims: { revision, status, code, agent, payloadHash },
          ...content,
        },
      );
    };
    return { tenant, id, record };
  }

  test('passes on only what is genuine, new and of its tenant, with fields that it does not know', async () => {
    const { tenant, id, record } = await revisions();
    const second = record(2);
    await gate.topics.publish(
      'decisions',
      { key: id, value: null },
      record(9, { by: { key: generateKeyPairSync('ed25519').privateKey } }),
      record(9, { by: await gate.signer('policy') }),
      record(9, { by: { deployment: 'staging' } }),
      { ...record(9), value: second.value },
      record(9, { data: { args: null } }),
      record(9, { content: { tenant: 'another' } }),
      record(9, { content: { type: 'secondkey.later.v1' } }),
      second,
      second,
      record(1),
      record(3, { data: { later: 1, context: { later: 2 } } }),
    );
    const heard = await frontend(tenant);
    await until('the last record is heard', () => heard.actions.some(({ revision }) => revision >= 3));
    expect(heard.actions).toMatchObject([{ revision: 2 }, { revision: 3, later: 1, context: { later: 2 } }]);
    expect(heard.setAside).toEqual([
      'unsigned',
      'wrong_signer',
      'wrong_signer',
      'wrong_deployment',
      'body_changed',
      'malformed',
    ]);
    expect(heard.errors).toEqual([]);
  });

  test("survives a handler's error, and leaves what an abort cut off to the group's next consumer", async () => {
    const { tenant, id, record } = await revisions();
    await gate.topics.publish('decisions', record(1), record(2), record(3));
    const [groupId, stopping, handled] = [unique('frontend'), new AbortController(), []];
    const first = await frontend(tenant, {
      groupId,
      signal: stopping.signal,
      async onAction({ revision }) {
        handled.push(revision);
        if (revision === 1) throw new TypeError('a bug in the frontend');
        stopping.abort();
      },
    });
    await first.stop();
    expect(handled).toEqual([1, 2]);
    expect(first.errors).toEqual([new TypeError('a bug in the frontend')]);

    const next = await frontend(tenant, { groupId });
    await until('the third revision is heard', () => next.actions.some(({ revision }) => revision === 3));
    expect(next.actions.at(-1)).toMatchObject({ id, revision: 3 });
  });
});
