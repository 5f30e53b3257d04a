import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { inWorkspace, outputOf, type Sandbox } from '../sandbox.ts';
import { editSettings, readSettings } from '../settings.ts';

const rule = (sign: string) => (glob: string) => `Read(${sign}${glob.startsWith('**/') ? '' : './'}${glob})`;

export const sandboxIn = (settingsFile: () => string): Sandbox => ({
  needs: ['bwrap', 'socat'],
  signIn: '.credentials.json',
  read: async () => readSettings(settingsFile()),
  write: async (edits) => editSettings(settingsFile(), edits),

  changesFor: ({ listed, hidden, samples, variables }) => [
    { path: ['sandbox', 'enabled'], to: true },
    { path: ['sandbox', 'filesystem', 'denyRead'], add: hidden },
    { path: ['sandbox', 'filesystem', 'allowRead'], add: samples },
    { path: ['sandbox', 'credentials', 'envVars'], add: variables.map((name) => ({ name, mode: 'deny' })) },
    // A glob in the user's `denyRead` starts from ~/.claude. Only a permission rule starts from the project.
    // Its exceptions count for the Read tool and not for the sandbox, which is given samples by their paths.
    {
      path: ['permissions', 'deny'],
      add: [...inWorkspace(listed.secrets).map(rule('')), ...inWorkspace(listed.samples).map(rule('!'))],
    },
  ],

  // It starts its sandbox only for a model's call, so one is played to it from this machine.
  async run(command) {
    let told: string | undefined;
    const model = createServer((request, response) => {
      void text(request).then((body) => {
        if (!/\/messages(\?|$)/.test(request.url ?? '')) return response.writeHead(404).end('{}');
        told ??= resultIn(body);
        return response.setHeader('content-type', 'text/event-stream').end(turn(told ? undefined : command));
      });
    });
    await once(model.listen(0, '127.0.0.1'), 'listening');
    const env = {
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${(model.address() as AddressInfo).port}`,
      ANTHROPIC_API_KEY: 'unused',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ...Object.fromEntries(['BEDROCK', 'VERTEX', 'FOUNDRY'].map((name) => [`CLAUDE_CODE_USE_${name}`, ''])),
    };
    const output = await outputOf('claude', [
      '--print',
      'Check the sandbox.',
      '--tools=Bash',
      '--allowedTools=Bash',
      '--permission-mode=default',
      '--strict-mcp-config',
      '--no-session-persistence',
      `--settings=${JSON.stringify({ disableAllHooks: true, env })}`,
    ]);
    model.close().closeAllConnections();
    return told ?? output;
  },
});

const Asked = z.object({ messages: z.array(z.object({ content: z.unknown() })) });
const Result = z.object({ type: z.literal('tool_result'), content: z.string() });

const resultIn = (body: string) =>
  Asked.parse(JSON.parse(body))
    .messages.flatMap(({ content }) => content)
    .map((block) => Result.safeParse(block).data?.content)
    .find(Boolean);

/** One streamed answer of the Messages API, with a call if there is a command. */
function turn(command: string | undefined): string {
  const usage = { input_tokens: 0, output_tokens: 0 };
  const [content_block, delta] = command
    ? [
        { type: 'tool_use', id: 'toolu_check', name: 'Bash', input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify({ command }) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  const message = {
    id: `msg_${Date.now()}`,
    type: 'message',
    role: 'assistant',
    model: 'check',
    content: [],
    usage,
  };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: command ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('');
}
