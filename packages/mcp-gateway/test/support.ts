import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as V1Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as V1Stdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as V1Http } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, expect } from 'vitest';

export const root = join(import.meta.dirname, '../../..');
export const built = join(root, 'dist/secondkey.js');

const clients = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

export const overHttp = ({ url, token }) => ({
  url: `${url}/mcp`,
  headers: { authorization: `Bearer ${token}` },
});

export const overStdio = ({ url, token }, hold = '1s') => ({
  args: ['mcp', '--hold', hold],
  env: { SECONDKEY_URL: url, SECONDKEY_TOKEN: token },
});

/** An official client, from an entry of `mcpServers`. `kind` is a revision, or `v1` for the earlier SDK. */
export async function connect({ url, headers, args, env }, kind = '2026-07-28') {
  const info = { name: 'test-agent', version: '1' };
  const [Http, Stdio] =
    kind === 'v1' ? [V1Http, V1Stdio] : [StreamableHTTPClientTransport, StdioClientTransport];
  const client =
    kind === 'v1'
      ? new V1Client(info)
      : new Client(info, kind === '2026-07-28' ? { versionNegotiation: { mode: 'auto' } } : {});
  clients.push(client);
  await client.connect(
    url
      ? new Http(new URL(url), { requestInit: { headers } })
      : new Stdio({ command: process.execPath, args: [built, ...args], env }),
  );

  async function call(name, args, options?, _meta?) {
    const params = { name, arguments: args, _meta };
    const result = await client.callTool(params, options);
    const text = result.content.map((block) => block.text).join('\n');
    return { ...result, ...result._meta['secondkey/action'], text };
  }

  /** Asks for the status for as long as the answer is "pending", as a model would. */
  async function collect(answer) {
    for (let tries = 0; answer.text.startsWith('Pending.') && tries < 30; tries++) {
      answer = await call('secondkey_status', { ticket: answer.ticket });
    }
    return answer;
  }

  return { client, call, collect, run: async (name, args) => collect(await call(name, args)) };
}

/** The action behind an answer, once a person has been asked. */
export const asked = (person, { ticket }) => person.read({ id: ticket }, '?wait=20&until=pending');

/** Opens the stream of list changes. `ended` settles when the gate closes it. */
export async function listen({ url, token }, kind) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': kind,
    'io.modelcontextprotocol/clientInfo': { name: 'test-agent', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const method = 'subscriptions/listen';
  const params = { notifications: { toolsListChanged: true }, _meta };
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': kind,
  };
  const subscription = {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json', 'mcp-method': method },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  };
  const response = await fetch(`${url}/mcp`, kind === '2026-07-28' ? subscription : { headers });
  expect(response.headers.get('content-type')).toContain('text/event-stream');
  return { ended: response.text().catch(() => 'cut off') };
}
