import {
  type CallToolRequest,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type Action, ActionId, type JsonObject, type ToolInfo, uriLengthMax } from '@secondkey/protocol';
import { SecondkeyError } from '@secondkey/sdk';
import { countdown } from '@secondkey/sdk/internal';
import { version } from '../../../package.json';
import { answerFor, answerForError, progressOf, type Reader, wholeResult } from './answer.ts';
import type { Calls, Hold, Outcome } from './calls.ts';
import { catalogue, isCalled, repeatTool, statusTool } from './catalogue.ts';
import { type Defaults, originOf } from './context.ts';
import type { Attend } from './leaving.ts';
import {
  asPrompt,
  asResource,
  promptCalled,
  promptsIn,
  readersOf,
  resourcesIn,
  templatesIn,
} from './materials.ts';

export interface GatewayOptions {
  url: string;
  /** An agent's. */
  token: string;
  /** How long a call is held before it is answered as pending. */
  holdMs: number;
  /** Where people find the console. */
  consoleUrl: string;
  /** Hears of a stopped call that could not be cancelled, as its client is no longer there to be told. */
  onFault: (error: unknown) => void;
}

/** What a transport knows of its client. */
export interface Connection {
  defaults: Defaults;
  attend: Attend;
  onListed?: (tools: ToolInfo[]) => void;
}

const instructions =
  'Calls to these tools pass an approval gate, and some wait for a person. ' +
  `If an answer says "Pending", the call has not run: collect it with ${statusTool}. ` +
  'Never work around a call that was rejected or blocked.';

const announced = { listChanged: true };
const capabilities = { tools: announced, resources: announced, prompts: announced };

const invalid = (why: string) => new ProtocolError(ProtocolErrorCode.InvalidParams, why);

/** A server that turns MCP requests into one agent's actions. It keeps nothing between them. */
export function createGateway(
  calls: Calls,
  { holdMs, consoleUrl, onFault }: GatewayOptions,
  { defaults, attend, onListed }: Connection,
): Server {
  const pageOf = ({ id }: Action) => `${consoleUrl.replace(/\/+$/, '')}/actions/${id}`;
  const readerOf = ({ origin }: Hold): Reader => ({ runId: origin.context.runId, pageOf });

  async function listed({ mcpReq }: ServerContext): Promise<ToolInfo[]> {
    const tools = await calls.tools(mcpReq.signal);
    onListed?.(tools);
    return tools;
  }

  /** Holds a request, tells its client how it stands, and cancels its action if the client stops it. */
  async function held<Answer>(
    { mcpReq }: ServerContext,
    work: (tools: ToolInfo[], hold: Hold) => Promise<Answer>,
  ): Promise<Answer> {
    const origin = originOf(mcpReq._meta, defaults);
    const { signal, wasStopped, release } = attend(mcpReq);
    const hold: Hold = { origin, signal, timeLeft: countdown(holdMs) };
    const progressToken = mcpReq._meta?.progressToken;
    let progress = 0;
    if (progressToken !== undefined) {
      hold.onProgress = (action) => {
        const params = { progressToken, progress: ++progress, message: progressOf(action, pageOf) };
        // It fails only if the client has left, which the signal says too.
        mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
      };
    }
    try {
      return await work(await calls.tools(), hold);
    } finally {
      if (signal.aborted && (await wasStopped())) await calls.withdraw(hold).catch(onFault);
      release?.();
    }
  }

  function callTool(
    { name, arguments: args = {} }: CallToolRequest['params'],
    tools: ToolInfo[],
    hold: Hold,
  ): Promise<Outcome> {
    if (name !== statusTool && name !== repeatTool) {
      const tool = tools.find((tool) => !tool.material && isCalled(tool, name));
      if (!tool) throw invalid('There is no tool of that name.');
      return calls.make(tool, args, hold);
    }
    const { data: ticket } = ActionId.safeParse(args.ticket);
    if (!ticket)
      throw new SecondkeyError(
        'invalid_request',
        'Pass the ticket exactly as an earlier answer gave it.',
        400,
      );
    return name === statusTool ? calls.collect(ticket, tools, hold) : calls.repeat(ticket, tools, hold);
  }

  const read = async (tool: ToolInfo, args: JsonObject, hold: Hold) =>
    wholeResult(await calls.make(tool, args, hold), readerOf(hold));

  const server = new Server({ name: 'secondkey', version }, { capabilities, instructions });
  server.setRequestHandler('tools/list', async (_, asked) => ({ tools: catalogue(await listed(asked)) }));
  server.setRequestHandler('prompts/list', async (_, asked) => ({ prompts: promptsIn(await listed(asked)) }));
  server.setRequestHandler('resources/list', async (_, asked) => ({
    resources: resourcesIn(await listed(asked)),
  }));
  server.setRequestHandler('resources/templates/list', async (_, asked) => ({
    resourceTemplates: templatesIn(await listed(asked)),
  }));

  server.setRequestHandler('tools/call', async ({ params }, asked) => {
    const answer = await held(asked, async (tools, hold) =>
      answerFor(await callTool(params, tools, hold), readerOf(hold)),
    ).catch((error: unknown) => {
      if (error instanceof SecondkeyError) return answerForError(error);
      throw error;
    });
    return server.projectCallToolResult(answer, undefined);
  });

  server.setRequestHandler('resources/read', ({ params: { uri } }, asked) =>
    held(asked, async (tools, hold) => {
      if (uri.length > uriLengthMax) throw invalid(`The URI is over ${uriLengthMax} characters.`);
      const [tool, other] = readersOf(tools, uri);
      if (!tool) throw invalid('The policy admits no resource with that URI.');
      if (other) throw invalid(`The policy admits that URI from both ${tool.server} and ${other.server}.`);
      return asResource(await read(tool, { uri }, hold));
    }),
  );

  server.setRequestHandler('prompts/get', ({ params }, asked) =>
    held(asked, async (tools, hold) => {
      const tool = promptCalled(tools, params.name);
      if (!tool) throw invalid('The policy admits no prompt of that name.');
      return asPrompt(await read(tool, params.arguments ?? {}, hold));
    }),
  );
  return server;
}
