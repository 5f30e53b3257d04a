import { once } from 'node:events';
import { createServer } from 'node:http';
import { formatLock, parsePolicy, pin } from '@secondkey/policy-file';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startGuardedServer } from '../../../test/support/guarded-server.ts';
import { mcpKind } from '../src/kinds/mcp.ts';
import { listTools } from '../src/mcp/connection.ts';
import { maySend, receiptFor, withAttempt } from '../src/rules.ts';

const valid = new Set();
let books, env, issued, issuerStatus, onRequest;
const issuer = createServer((_request, response) => {
  const token = `token-${++issued}`;
  valid.add(token);
  response.writeHead(issuerStatus).end(JSON.stringify({ access_token: token, expires_in: 3600 }));
});

const written = (server, scope = 'books') =>
  JSON.stringify({
    version: 1,
    credentials: {
      books: { oauth2: { tokenUrl: '${TOKEN_URL}', clientId: 'gate', clientSecret: '${SECRET}', scope } },
    },
    servers: { books: server },
    tools: { books__post: { risk: 'draft' } },
  });
const remote = { url: '${BOOKS_URL}', credentials: 'books' };
const lock = formatLock(new Map([['books', [pin({ name: 'post', inputSchema: { type: 'object' } })]]]));
const tool = parsePolicy(written(remote), 'policy.yaml', lock).tool('books__post');

beforeAll(async () => {
  await once(issuer.listen(0, '127.0.0.1'), 'listening');
  books = await startGuardedServer((token, method) => {
    onRequest(method);
    return valid.has(token);
  });
  env = { BOOKS_URL: books.url, TOKEN_URL: `http://127.0.0.1:${issuer.address().port}/`, SECRET: 'hush' };
});
afterAll(() => [books.stop(), issuer.close().closeAllConnections()]);
beforeEach(() => {
  [issued, issuerStatus, onRequest] = [0, 200, () => {}];
  books.effects.length = books.requests.length = 0;
});

/** Gives a function that makes one attempt. */
function executor() {
  const kind = mcpKind(env, { homes: { take: async () => ({ seen: null }), renewEveryMs: 60_000 }, log: {} });
  onTestFinished(() => kind.close());
  const payload = { id: 'act_1', tenant: 'default', agent: 'clerk', tool: tool.name, args: {}, context: {} };
  return async () => {
    const send = await kind.prepare(tool.run, tool, payload);
    return typeof send === 'function' ? send(payload, Date.now() + 60_000, {}) : send;
  };
}

async function carryOut(attempt) {
  let run = { attempts: [], nonce: '', seal: { expiresAt: '2999-01-01T00:00:00Z' } };
  while (maySend(run, Date.now())) run = withAttempt(run, Date.now(), await attempt(), null);
  const { outcome, attempts } = receiptFor(run);
  return [outcome, ...attempts.map(({ error }) => error)];
}

test('a token that ends between two calls is renewed before the second leaves', async () => {
  const attempt = executor();
  expect(await carryOut(attempt)).toEqual(['executed', null]);
  valid.clear();
  expect(await carryOut(attempt)).toEqual(['executed', null]);
  expect([issued, books.effects.length]).toEqual([2, 2]);
});

test('a call whose token is refused goes again as a new attempt, and has one effect', async () => {
  onRequest = (method) => method === 'tools/call' && valid.delete('token-1');
  expect(await carryOut(executor())).toEqual(['executed', 'token_refused', null]);
  expect(books.effects).toHaveLength(1);
});

test('a server that takes no token fails the call, and its challenge is not followed', async () => {
  onRequest = () => valid.clear();
  expect(await carryOut(executor())).toEqual(['failed', ...Array(3).fill('token_refused')]);
  for (const request of books.requests)
    expect(request).toMatchObject({ path: '/mcp', token: expect.stringMatching(/^token-\d+$/) });
});

test('a call waits while the token URL is down, in a new session or an open one', async () => {
  const attempt = executor();
  for (const effects of [1, 2]) {
    valid.clear();
    issuerStatus = 503;
    onRequest = () => issuerStatus === 503 && valid.clear();
    expect(await attempt()).toMatchObject({ sent: false, error: 'token_503', mayPass: true });
    issuerStatus = 200;
    expect([await carryOut(attempt), books.effects.length]).toEqual([['executed', null], effects]);
  }
});

test('an import signs in too, or says why it cannot', async () => {
  expect(JSON.stringify(await listTools(tool.run.server, env))).toContain('"post"');
  issuerStatus = 400;
  await expect(listTools(tool.run.server, env)).rejects.toThrow('gave no token (token_400)');
});

test('credentials must exist, suit only a url, and are part of what was approved', () => {
  const load = (...entry) => parsePolicy(written(...entry), 'policy.yaml', lock).servers.get('books');
  expect(() => load({ ...remote, credentials: 'book' })).toThrow('no such credentials');
  expect(() => load({ command: 'books', credentials: 'books' })).toThrow(
    'either url, headers and credentials',
  );
  expect(load(remote, 'admin').hash).not.toBe(load(remote).hash);
});
