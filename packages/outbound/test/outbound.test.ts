import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { request } from 'undici';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { charsetOf, connections, createFetch, createTokens, decode, retryAfterMs } from '../src/index.ts';
import { proxyFor } from '../src/proxy.ts';
import { startProxy } from './proxy-server.ts';

let asked = 0;
const routes = {
  '/': (response, { headers }) => response.end(JSON.stringify(headers)),
  '/token': (response) =>
    response
      .writeHead(200, { 'content-type': 'application/json; charset=utf-16', 'content-encoding': 'gzip' })
      .end(gzipSync(Buffer.from('\uFEFF{"access_token":"t"}', 'utf16le'))),
  '/busy': (response) => response.writeHead(429, { 'retry-after': '30' }).end(`${++asked}`),
};
const server = createServer((incoming, response) => routes[incoming.url](response, incoming));
const at = (host, path = '/') => `http://${host}:${server.address().port}${path}`;
let proxy;
let env;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  proxy = await startProxy();
  env = { HTTP_PROXY: `http://gate:p%40ss@${proxy.address}` };
});
afterAll(() => {
  proxy.close();
  server.close().closeAllConnections();
});

const clients = {
  pool: async (url, headers, own = env) =>
    (await request(url, { headers, dispatcher: connections(own, { connectTimeout: 300 })() })).body.json(),
  fetch: async (url, headers) => (await createFetch(env)(url, { headers })).json(),
};

test.each(Object.keys(clients))(
  "a %s names itself, and the proxy's password stops at the proxy",
  async (name) => {
    const seen = await clients[name](at('api.test'));
    expect(seen['user-agent']).toMatch(/^secondkey\/\d/);
    expect(seen).not.toHaveProperty('proxy-authorization');
    expect(proxy.tunnels.splice(0)).toMatchObject([
      { to: seen.host, headers: { 'proxy-authorization': `Basic ${btoa('gate:p@ss')}` } },
    ]);
    expect(await clients[name](at('127.0.0.1'), { 'user-agent': 'own' })).toMatchObject({
      'user-agent': 'own',
    });
    expect(proxy.tunnels).toEqual([]);
  },
);

test.each([
  ['407.test', 'proxy_407', false],
  ['502.test', 'proxy_502', true],
  ['drop.test', 'proxy_ECONNRESET', true],
  ['mute.test', 'proxy_timeout', true],
])('no tunnel to %s is %s', (host, code, mayPass) =>
  expect(clients.pool(at(host))).rejects.toMatchObject({ code, mayPass }),
);

test('a proxy needs no scheme, and one that cannot be used is not gone round', async () => {
  expect(await clients.pool(at('api.test'), {}, { http_proxy: proxy.address })).toHaveProperty('host');
  await expect(clients.pool(at('api.test'), {}, { http_proxy: `socks5://${proxy.address}` })).rejects.toThrow(
    'proxy_not_an_http_url',
  );
});

test.each([
  ['api.example.com', 'example.com', true],
  ['example.com', 'a.test, .EXAMPLE.com', true],
  ['api.example.com.', '*.example.com', true],
  ['badexample.com', 'example.com', false],
  ['example.com', 'example.com:443', true],
  ['example.com', 'example.com:80', false],
  ['example.com', 'a.test,*', true],
  ['10.2.3.4', '10.0.0.0/8', true],
  ['11.2.3.4', '10.0.0.0/8,3.4,10.0.0.0/99', false],
  ['fd00::1', 'fd00::/8', true],
  ['fd00::1', '[fd00:0::1]:443', true],
  ...['localhost', 'gate.localhost', '127.0.0.2', '::1'].map((host) => [host, '', true]),
])('whether %s is direct with NO_PROXY=%s', (hostname, NO_PROXY, isDirect) => {
  const found = proxyFor({ protocol: 'https:', hostname, port: 443 }, { HTTPS_PROXY: 'p', NO_PROXY });
  expect(found).toBe(isDirect ? undefined : 'p');
});

test('each scheme has its own variable, and the lowercase one comes first', () => {
  const both = { https_proxy: 'lower', HTTPS_PROXY: 'upper' };
  const [secure, plain] = ['https:', 'http:'].map((protocol) => ({ protocol, hostname: 'a.test', port: 1 }));
  expect([proxyFor(secure, both), proxyFor(plain, both)]).toEqual(['lower', undefined]);
});

const oauth2 = (path) => ({ headers: {}, oauth2: { url: at('issuer.test', path), headers: {}, body: '' } });

test('a token comes through the proxy, in its declared charset', async () => {
  expect((await createTokens(env)(oauth2('/token'))).headers).toEqual({ authorization: 'Bearer t' });
});

test('an issuer is left alone for as long as it asks', async ({ onTestFinished }) => {
  const authorize = createTokens(env);
  const refused = () => expect(authorize(oauth2('/busy'))).rejects.toThrow('token_429');
  await refused();
  await refused();
  expect(asked).toBe(1);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 30_000 });
  onTestFinished(() => vi.useRealTimers());
  await refused();
  expect(asked).toBe(2);
});

test.each([
  ['text/plain; charset=iso-8859-1', '66fc72', 'für'],
  ['text/plain;Charset="Windows-1252"', '8035', '€5'],
  ['text/csv; charset=shift_jis', '897e', '円'],
  ['text/xml; charset=UTF-16', 'feff00fc', '\uFEFFü'],
  [undefined, '66c3bc72', 'für'],
  ['application/json', '66fc72', undefined],
  ['text/plain; charset=us-ascii', '66fc72', undefined],
  ['text/csv; charset=shift_jis', '89', undefined],
  ['text/plain; charset=klingon', '66', undefined],
])('%s reads %s as %s', (type, hex, text) => {
  expect(decode(Buffer.from(hex, 'hex'), charsetOf(type))).toBe(text);
});

test('a cut text is the start of the whole', () => {
  const charsets = fc.constantFrom('utf-8', 'utf-16le');
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), charsets, fc.nat(40), (text, charset, length) => {
      const bytes = Buffer.from(text, charset);
      const start = decode(bytes.subarray(0, length), charset, true);
      expect([decode(bytes, charset), start]).toEqual([text, text.slice(0, start.length)]);
    }),
    { seed: 1 },
  );
});

test('Retry-After holds seconds or any of the three kinds of date, wherever the server is', ({
  onTestFinished,
}) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => vi.unstubAllEnvs());
  const dates = [
    'Sun, 06 Nov 1994 08:49:37 GMT',
    'Sunday, 06-Nov-94 08:49:37 GMT',
    'Sun Nov  6 08:49:37 1994',
  ];
  const waits = ['30', ...dates, 'soon', null].map((header) =>
    retryAfterMs(header, Date.parse('1994-11-06T08:49:07Z')),
  );
  expect(waits).toEqual([30_000, 30_000, 30_000, 30_000, 0, 0]);
});
