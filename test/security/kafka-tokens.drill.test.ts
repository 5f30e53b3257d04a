import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { KafkaConsumer, kafkaClient, kafkaProducer, setupTopics } from '@secondkey/kafka';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startSecureKafka } from '../../infra/testing/secure-kafka.ts';

const dir = mkdtempSync(join(tmpdir(), 'secondkey-tokens-'));
const lifeSeconds = 15;
const issued = [];
let broker;
let env;

// It stands in for an identity provider. The client `stale` gets a token that has expired.
async function issue(request, response) {
  const form = Object.fromEntries(new URLSearchParams(await text(request)));
  const [sub, secret] = atob(request.headers.authorization.slice('Basic '.length)).split(':');
  if (secret !== 's3%3Acret') return response.writeHead(401).end('{"error":"invalid_client"}');
  const exp = Date.now() / 1000 + (sub === 'stale' ? -60 : lifeSeconds);
  const parts = [{ alg: 'none' }, { sub, exp }].map((part) =>
    Buffer.from(JSON.stringify(part)).toString('base64url'),
  );
  issued.push(form);
  return response.end(JSON.stringify({ access_token: `${parts.join('.')}.`, expires_in: lifeSeconds }));
}
const issuer = createServer((request, response) => void issue(request, response));

beforeAll(async () => {
  await once(issuer.listen(0, '127.0.0.1'), 'listening');
  broker = await startSecureKafka(dir, {});
  env = {
    SECONDKEY_KAFKA_BROKERS: broker.brokers,
    SECONDKEY_KAFKA_CA: readFileSync(broker.files.ca, 'utf8'),
    SECONDKEY_KAFKA_CERT: readFileSync(broker.files.cert, 'utf8'),
    SECONDKEY_KAFKA_KEY: readFileSync(broker.files.key, 'utf8'),
    SECONDKEY_KAFKA_MECHANISM: 'OAUTHBEARER',
    SECONDKEY_KAFKA_TOKEN_URL: `http://127.0.0.1:${issuer.address().port}/token`,
    SECONDKEY_KAFKA_USERNAME: 'admin',
    SECONDKEY_KAFKA_PASSWORD: 's3:cret',
    SECONDKEY_KAFKA_SCOPE: 'kafka',
    SECONDKEY_KAFKA_EXTENSIONS: 'logicalCluster=lkc-1, identityPoolId=pool-1',
  };
}, 240_000);
afterAll(async () => {
  await broker?.stop();
  issuer.close().closeAllConnections();
  rmSync(dir, { recursive: true });
});

test('records flow for longer than a token lasts, with no fault', async ({ onTestFinished }) => {
  await setupTopics(env);
  expect(issued.splice(0)).toEqual([{ grant_type: 'client_credentials', scope: 'kafka' }]);
  const { kafka, prefixed } = kafkaClient(env);
  const [sent, read, faults] = [[], [], []];
  const onFault = (fault) => faults.push(fault);
  const topics = new Map([[prefixed('decisions'), async ({ body }) => void read.push(body)]]);
  const consumer = new KafkaConsumer(kafka, 'reader', topics, onFault);
  const producer = kafkaProducer(kafka, prefixed('decisions'), onFault);
  onTestFinished(() => Promise.all([consumer.stop(), producer.close()]));
  await consumer.start();
  // A new broker has no group coordinator at first.
  faults.length = 0;
  while (sent.length < lifeSeconds + 5) {
    sent.push(String(sent.length));
    await producer.send([{ key: 'k', body: sent.at(-1), statement: '' }]);
    await setTimeout(1000);
  }
  await expect.poll(() => read, { timeout: 30_000 }).toEqual(sent);
  expect(faults).toEqual([]);
  expect(issued.length).toBeGreaterThan(1);
}, 90_000);

test.each([
  ['a wrong secret', { SECONDKEY_KAFKA_PASSWORD: 'wrong' }, 'token_invalid_client'],
  ['an expired token', { SECONDKEY_KAFKA_USERNAME: 'stale' }, 'the broker refused the access token'],
  ['no issuer', { SECONDKEY_KAFKA_TOKEN_URL: '' }, 'SECONDKEY_KAFKA_TOKEN_URL'],
  ['an issuer without TLS', { SECONDKEY_KAFKA_TOKEN_URL: 'http://issuer.test/' }, 'needs https'],
  ['a forgotten mechanism', { SECONDKEY_KAFKA_MECHANISM: '' }, 'MECHANISM=oauthbearer'],
  ['a malformed extension', { SECONDKEY_KAFKA_EXTENSIONS: 'lkc-1' }, 'NAME=VALUE'],
])(
  '%s is named',
  (_, change, cause) => expect(setupTopics({ ...env, ...change })).rejects.toThrow(cause),
  60_000,
);
