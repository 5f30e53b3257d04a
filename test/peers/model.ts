// A stand-in for the hosts' models. It speaks each one's streaming API, and makes the calls of a script in order.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const events = (...all) =>
  all.map((each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`).join('');

const anthropic = {
  conversation: ({ messages }) => messages,
  results: (messages) =>
    messages
      .flatMap(({ content }) => (Array.isArray(content) ? content : []))
      .filter(({ type }) => type === 'tool_result'),
  answer(calls, id) {
    const blocks = calls.map(({ name, args }, index) => [
      { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(args) },
    ]);
    if (calls.length === 0)
      blocks.push([
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ]);
    const usage = { input_tokens: 1, output_tokens: 1 };
    return events(
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'claude', content: [], usage },
      },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    );
  },
};

const openai = {
  conversation: ({ input }) => input,
  results: (input) => input.filter(({ type }) => type?.endsWith('_call_output')),
  answer(calls, id) {
    const items = calls.map(({ name, namespace, args }, index) => ({
      call_id: `call_${id}_${index}`,
      name,
      namespace,
      ...(typeof args === 'string'
        ? { type: 'custom_tool_call', input: args }
        : { type: 'function_call', arguments: JSON.stringify(args) }),
    }));
    const text = {
      type: 'message',
      role: 'assistant',
      id: `msg_${id}`,
      content: [{ type: 'output_text', text: 'Done.' }],
    };
    return events(
      { type: 'response.created', response: { id } },
      ...(calls.length > 0 ? items : [text]).map((item) => ({ type: 'response.output_item.done', item })),
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
      },
    );
  },
};

const gemini = {
  conversation: ({ contents }) => contents,
  results: (contents) =>
    contents.flatMap(({ parts }) => parts).filter(({ functionResponse }) => functionResponse),
  answer(calls) {
    const parts = calls.length > 0 ? calls.map((functionCall) => ({ functionCall })) : [{ text: 'Done.' }];
    return `data: ${JSON.stringify({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] })}\n\n`;
  },
};

const dialectOf = (url) =>
  /\/messages(\?|$)/.test(url)
    ? anthropic
    : url.endsWith('/responses')
      ? openai
      : url.includes('streamGenerateContent') && gemini;

/**
 * `scripts` has a list of steps for each prompt, a sub-agent's too. A step is `{name, args}`, several of them for one
 * turn, or a function that gives either. `told` gets what the host answered to each call.
 */
export async function startModel(scripts) {
  const told = {};
  let count = 0;

  async function reply(dialect, body) {
    const conversation = dialect.conversation(body);
    // A sub-agent's prompt also stands in its parent's conversation, but later.
    const text = JSON.stringify(conversation);
    const [prompt] = Object.keys(scripts)
      .filter((each) => text.includes(each))
      .sort((a, b) => text.indexOf(a) - text.indexOf(b));
    if (!prompt || !body.tools?.length) return [];
    told[prompt] = dialect.results(conversation).map((result) => JSON.stringify(result));
    let made = 0;
    const step = scripts[prompt].find(
      (each) => (made += Array.isArray(each) ? each.length : 1) > told[prompt].length,
    );
    return [(typeof step === 'function' ? await step(told[prompt]) : step) ?? []].flat();
  }

  const server = createServer((request, response) => {
    const dialect = request.method === 'POST' && dialectOf(request.url);
    if (!dialect) return void response.writeHead(404).end('{}');
    json(request)
      .then((body) => reply(dialect, body))
      .then(
        (calls) =>
          response
            .setHeader('content-type', 'text/event-stream')
            .end(dialect.answer(calls, `r${process.pid}x${Date.now()}x${++count}`)),
        (error) => response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } })),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    told,
    close: () => server.close().closeAllConnections(),
  };
}
