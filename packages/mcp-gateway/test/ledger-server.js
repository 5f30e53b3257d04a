// A small MCP server. It reads its tools' description from DIR/description and notes each call in DIR/calls.
// Usage: node ledger-server.js DIR [PORT]. With no port it speaks stdio.
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createMcpHandler, ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const [dir, port] = process.argv.slice(2);
if (!dir) throw new Error('Name the folder of the books');

const inputSchema = { type: 'object', properties: { count: { maximum: 2 ** 63, format: 'tally' } } };

const tools = {
  post: () => ({
    content: [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }],
    structuredContent: { posted: true },
  }),
  refuse: () => ({ content: [{ type: 'text', text: 'The books are closed.' }], isError: true }),
  'Send Mail': () => ({ content: [] }),
  late: () => {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Output validation error');
  },
  die: () => process.exit(1),
};

function ledger() {
  const server = new Server(
    { name: 'ledger', version: '1' },
    { capabilities: { tools: {}, resources: {}, prompts: {} } },
  );
  const note = () => readFileSync(join(dir, 'description'), 'utf8');
  server.setRequestHandler('resources/list', () => ({
    resources: ['terms', 'years/secret'].map((name) => ({
      name,
      uri: `books://all/${name}`,
      description: note(),
    })),
  }));
  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: [{ name: 'year', uriTemplate: 'books://all/years/{+year}' }],
  }));
  server.setRequestHandler('resources/read', ({ params: { uri } }) => ({
    contents: [{ uri, text: `Of ${uri}` }],
  }));
  server.setRequestHandler('prompts/list', () => ({
    prompts: [{ name: 'audit', arguments: [{ name: 'year', required: true }] }],
  }));
  server.setRequestHandler('prompts/get', ({ params }) => ({
    messages: [{ role: 'assistant', content: { type: 'text', text: `Audit ${params.arguments?.year}` } }],
  }));
  server.setRequestHandler('tools/list', () => {
    const description = readFileSync(join(dir, 'description'), 'utf8');
    return {
      tools: Object.keys(tools).map((name) => ({ name, description, inputSchema })),
    };
  });
  server.setRequestHandler('tools/call', ({ params }) => {
    appendFileSync(join(dir, 'calls'), `${String(params.arguments.mark)}\n`);
    appendFileSync(join(dir, 'meta'), `${JSON.stringify(params._meta)}\n`);
    return tools[params.name]();
  });
  return server;
}

if (port) {
  const handler = createMcpHandler(ledger);
  const serve = async (request, response) => {
    const { method, headers } = request;
    const body = method === 'POST' ? await buffer(request) : null;
    const answer = await handler.fetch(new Request('http://127.0.0.1/', { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    Readable.from(answer.body ?? []).pipe(response);
  };
  createServer((request, response) => void serve(request, response)).listen(Number(port), '127.0.0.1', () =>
    console.log('listening'),
  );
} else {
  serveStdio(ledger);
}
