import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';

/** An MCP server with one tool, `post`, that answers 401 unless `admits` takes a request's token. */
export async function startGuardedServer(
  admits: (token: string, method: string) => boolean | Promise<boolean>,
) {
  const effects: unknown[] = [];
  const requests: { path?: string; method: string; token: string }[] = [];
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'books', version: '1' }, { capabilities: { tools: {} } });
    const tools = [{ name: 'post', inputSchema: { type: 'object' as const } }];
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', ({ params }) => {
      effects.push(params.arguments);
      return { content: [{ type: 'text', text: 'Posted.' }] };
    });
    return server;
  });

  const http = createServer((request, response) => {
    void (async () => {
      const body = (await text(request)) || null;
      const method = String(JSON.parse(body ?? '{}').method);
      const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
      requests.push({ path: request.url, method, token });
      if (!(await admits(token, method))) {
        const challenge = `Bearer resource_metadata="${origin()}/.well-known/oauth-protected-resource"`;
        return void response.writeHead(401, { 'www-authenticate': challenge }).end();
      }
      const headers = request.headers as Record<string, string>;
      const answer = await handler.fetch(new Request(origin(), { method: request.method, headers, body }));
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      Readable.from(answer.body ?? []).pipe(response);
    })();
  });
  const origin = () => `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return { url: `${origin()}/mcp`, effects, requests, stop: () => http.close().closeAllConnections() };
}
