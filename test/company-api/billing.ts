// The API of billing.yaml, behind a real OAuth server whose tokens last two seconds.
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import Provider from 'oidc-provider';

export const tokenSeconds = 2;
export const scan = Buffer.concat([Buffer.from('89504e47', 'hex'), randomBytes(400_000)]);

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

export async function startBilling() {
  const billing = {
    secret: `s+/${randomBytes(12).toString('base64')}`,
    /** What got past the door, and every token that was shown there. */
    requests: [],
    tokens: new Set(),
    revoked: new Set(),
    isIssuing: true,
    tokensRefused: 0,
    invoice: { id: 'inv-1', contact: 'a@example.com', cents: 100 },
    /** By name. A test sets an export's `status` to end it, or a function that answers. */
    exports: new Map(),
  };
  const etag = () => `"${billing.invoice.cents}"`;

  const auth = await listen((request, response) => {
    if (billing.isIssuing) return void provider.callback()(request, response);
    billing.tokensRefused++;
    response.writeHead(503).end();
  });
  const provider = new Provider(auth.url, {
    clients: [
      {
        client_id: 'gate',
        client_secret: billing.secret,
        grant_types: ['client_credentials'],
        redirect_uris: [],
        response_types: [],
      },
    ],
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    scopes: ['invoices'],
    ttl: { ClientCredentials: tokenSeconds },
    clockTolerance: 0,
    features: { devInteractions: { enabled: false }, clientCredentials: { enabled: true } },
  });

  function route({ method, path, headers, body }, response) {
    const json = (status, value, more = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', 'content-encoding': 'gzip', ...more })
        .end(gzipSync(JSON.stringify(value)));
    const [, , kind, id, part] = path.split('?')[0].split('/');
    if (part === 'scan') return response.writeHead(200, { 'content-type': 'image/png' }).end(scan);
    if (method === 'DELETE') return response.writeHead(204).end();
    if (method === 'PATCH') {
      if (headers['if-match'] !== etag()) return json(412, { error: 'changed meanwhile' });
      return json(200, Object.assign(billing.invoice, JSON.parse(body)));
    }
    if (kind === 'invoices')
      return id ? json(200, billing.invoice, { etag: etag() }) : json(200, [billing.invoice]);
    if (method === 'GET') {
      const found = billing.exports.get(id);
      return typeof found === 'function' ? found(json) : json(found ? 200 : 404, found ?? {});
    }

    const name = new URLSearchParams(body).get('name');
    if (name.startsWith('mute')) return response.destroy();
    billing.exports.set(name, { status: 'running' });
    if (name.startsWith('unnamed')) return json(202, { queued: 1 });
    if (name.startsWith('azure')) return json(201, {}, { 'azure-asyncoperation': `/v2/exports/${name}` });
    return json(202, {}, { location: `${name.startsWith('elsewhere') ? auth.url : ''}/v2/exports/${name}` });
  }

  const api = await listen(async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await text(request);
    const token = headers.authorization?.replace('Bearer ', '') ?? '';
    billing.tokens.add(token);
    const issued = await provider.ClientCredentials.find(token);
    if (issued?.scope !== 'invoices' || billing.revoked.has(token)) return response.writeHead(401).end();
    billing.requests.push({ method, path, headers, body });
    route({ method, path, headers, body }, response);
  });

  return Object.assign(billing, {
    env: {
      BILLING_URL: `${api.url}/v2`,
      BILLING_TOKEN_URL: `${auth.url}/token`,
      BILLING_CLIENT_ID: 'gate',
      BILLING_CLIENT_SECRET: billing.secret,
    },
    stop: () => [api, auth].forEach(({ server }) => server.close().closeAllConnections()),
  });
}
