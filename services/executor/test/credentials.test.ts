import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkEndpoint, parsePolicy, planFacts } from '@secondkey/policy-file';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startProxy } from '../../../packages/outbound/test/proxy-server.ts';
import { createFactsReader } from '../../policy/src/facts.ts';
import { createCallers } from '../src/callers.ts';
import { listTools } from '../src/mcp/connection.ts';
import { effectOf } from '../src/rules.ts';

const dir = mkdtempSync(join(tmpdir(), 'secondkey-tls-'));
const env = { PASSWORD: 'pä:ss', KEY: 'k&y' };
let server;

beforeAll(async () => {
  for (const name of ['server', 'client']) {
    const names = `-subj /CN=${name} -addext subjectAltName=IP:127.0.0.1,DNS:bank.test -keyout ${name}.key -out ${name}.pem`;
    execSync(`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 ${names}`, {
      cwd: dir,
      stdio: 'ignore',
    });
  }
  const [key, cert, ca] = ['server.key', 'server.pem', 'client.pem'].map((name) =>
    readFileSync(join(dir, name)),
  );
  server = createServer({ key, cert, ca, requestCert: true }, ({ socket, headers, url }, response) =>
    response.end(JSON.stringify([socket.getPeerCertificate().subject.CN, headers.authorization, url])),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const files = { CERT_FILE: 'client.pem', CERT_KEY_FILE: 'client.key', CA_FILE: 'server.pem' };
  for (const [name, file] of Object.entries(files)) env[name] = join(dir, file);
  env.URL = `https://127.0.0.1:${server.address().port}`;
});
afterAll(() => {
  server.close().closeAllConnections();
  rmSync(dir, { recursive: true });
});

const policy = parsePolicy(
  `version: 1
credentials:
  bank:
    basic: { username: gate, password: '\${PASSWORD}' }
    query: { key: '\${KEY}' }
    tls: { cert: '\${CERT}', key: '\${CERT_KEY}', ca: '\${CA}' }
  stranger: { tls: { ca: '\${CA}' } }
tools:
  known:
    risk: read
    facts: { own: { url: '\${URL}/', credentials: bank } }
    run: { http: { method: GET, url: '\${URL}/', credentials: bank } }
  stranger: { risk: read, run: { http: { method: GET, url: '\${URL}/', credentials: stranger } } }`,
  'policy.yaml',
);
const payload = { id: 'act_1', tool: 'known', agent: 'a', args: {}, context: {} };
const seen = ['client', `Basic ${Buffer.from('gate:pä:ss').toString('base64')}`, '/?key=k%26y'];

test("a tool shows its certificate and password, and another tool's request does not ride on them", async () => {
  const callers = createCallers(env);
  const call = async (name) => (await callers.prepare(policy.tool(name), payload))(payload, Infinity);
  expect((await call('known')).result).toEqual(seen);
  expect((await call('stranger')).httpStatus).toBeNull();
});

test('so does a fact', async () => {
  expect(await createFactsReader(env)(planFacts(policy, payload, env), { tool: 'known', bytes: 1 })).toEqual({
    own: seen,
  });
});

test('certificates hold through a proxy, and what a proxy says is never the answer', async ({
  onTestFinished,
}) => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const envFor = (host) => ({ ...env, HTTPS_PROXY: proxy.address, URL: env.URL.replace('127.0.0.1', host) });
  const call = async (host) =>
    (await createCallers(envFor(host)).prepare(policy.tool('known'), payload))(payload, Infinity);
  const read = (host) =>
    createFactsReader(envFor(host))(planFacts(policy, payload, envFor(host)), { tool: 'known', bytes: 1 });

  expect((await call('bank.test')).result).toEqual(seen);
  expect(await read('bank.test')).toEqual({ own: seen });
  expect(await call('other.test')).toMatchObject({ sent: false, error: 'ERR_TLS_CERT_ALTNAME_INVALID' });
  const refused = await call('502.test');
  expect([effectOf(refused), refused]).toMatchObject([
    'no',
    { sent: false, httpStatus: null, error: 'proxy_502' },
  ]);
  expect((await read('404.test')).reason).toContain('(proxy_404)');
  const mcp = { locate: () => ({ url: 'https://407.test/mcp', headers: {} }), timeoutMs: 5000 };
  await expect(listTools(mcp, envFor('407.test'))).rejects.toThrow();
  expect(proxy.tunnels.at(-1).to).toBe('407.test:443');
});

test('a key that is a path, or belongs to another certificate, is refused at load', () => {
  const check = (more) => () => checkEndpoint(policy.tool('known').run, { ...env, ...more });
  expect(check({ CERT_KEY_FILE: '', CERT_KEY: 'client.key' })).toThrow('is not PEM text');
  expect(check({ CERT_KEY_FILE: join(dir, 'server.key') })).toThrow('KEY_VALUES_MISMATCH');
});
