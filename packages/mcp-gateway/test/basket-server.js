// An MCP server of revision 2025-11-25 that keeps a basket in each session. It is written by hand, as the SDK can
// send neither a long number nor an empty cursor. Usage: node basket-server.js [PORT]. With no port it speaks stdio.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const page = (...names) => names.map((name) => ({ name, inputSchema: { type: 'object' } }));
const said = (text, isError) => JSON.stringify({ content: [{ type: 'text', text }], isError });

function resultOf({ method, params }, basket) {
  if (method === 'initialize')
    return '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"b","version":"1"}}';
  if (method === 'tools/list')
    return JSON.stringify(
      params.cursor === ''
        ? { tools: page('late') }
        : { tools: page('add', 'fumble', 'show', 'echo'), nextCursor: '' },
    );
  if (method !== 'tools/call') return undefined;
  const { name, arguments: args } = params;
  if (name === 'echo') return args.result;
  if (args.item) basket.push(args.item);
  return name === 'fumble' ? said('Oops', true) : said(basket.join());
}

function answer(request, basket) {
  const result = resultOf(request, basket);
  const body = result ? `"result":${result}` : '"error":{"code":-32601,"message":"No such method"}';
  return `{"jsonrpc":"2.0","id":${JSON.stringify(request.id)},${body}}`;
}

const baskets = new Map();

async function serve(request, response) {
  let session = request.headers['mcp-session-id'];
  if (request.url === '/sessions') {
    if (request.method === 'DELETE') baskets.clear();
    return response.end(String(baskets.size));
  }
  if (request.method === 'DELETE') baskets.delete(session);
  if (request.method !== 'POST') return response.writeHead(request.method === 'GET' ? 405 : 200).end();
  const message = await json(request);
  if (message.method === 'initialize') baskets.set((session = randomUUID()), []);
  if (!baskets.has(session)) return response.writeHead(session ? 404 : 400).end();
  if (message.id === undefined) return response.writeHead(202).end();
  const text = answer(message, baskets.get(session));
  const isStream = message.params?.arguments?.stream;
  response.writeHead(200, {
    'mcp-session-id': session,
    'content-type': isStream ? 'text/event-stream' : 'application/json',
  });
  return response.end(isStream ? `data: ${text.replace(',', ',\r\ndata: ')}\r\n\r\n` : text);
}

if (process.argv[2]) {
  createServer((request, response) => void serve(request, response)).listen(
    Number(process.argv[2]),
    '127.0.0.1',
    () => console.log('listening'),
  );
} else {
  const basket = [];
  for await (const line of createInterface(process.stdin)) {
    const message = JSON.parse(line);
    if (message.params?.arguments?.die) process.exit(1);
    if (message.id !== undefined) console.log(answer(message, basket));
  }
}
