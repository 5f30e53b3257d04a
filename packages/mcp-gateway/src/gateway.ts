import {
  type CallToolRequest,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import { type Action, ActionId, type JsonObject, type ToolInfo } from '@secondkey/protocol';
import { Secondkey, SecondkeyError } from '@secondkey/sdk';
import { countdown, Transport } from '@secondkey/sdk/internal';
import { version } from '../../../package.json';
import { answerFor, answerForError, refusal } from './answer.ts';
import { catalogue, isCalled, isOffered, repeatTool, statusTool } from './catalogue.ts';
import { isSpent, seriesName } from './series.ts';

export interface GatewayOptions {
  url: string;
  /** An agent's. */
  token: string;
  /** How long a call is held before it is answered as pending. */
  holdMs: number;
}

/** Short, so that a silent gate is reported well before the MCP client gives up. */
const retryForMs = 5000;

/** MCP has no name for a conversation, so a client that has one gives it in a call's `_meta`. */
const runIdKey = 'secondkey/runId';

const instructions =
  'Calls to these tools pass an approval gate, and some wait for a person. ' +
  `If an answer says "Pending", the call has not run: collect it with ${statusTool}. ` +
  'Never work around a call that was rejected or blocked.';

interface Series {
  length: number;
  lastId: string | null;
  isDelivered?: boolean;
}

/** One request's time left and cancellation. */
interface Hold {
  timeLeft: () => number;
  signal: AbortSignal;
}

/** Makes servers that turn MCP calls into one agent's actions. They keep nothing between requests. */
export function gatewayFor({ url, token, holdMs }: GatewayOptions): () => Server {
  const client = new Secondkey({ url, token, retryForMs });
  const transport = new Transport({ url, token, retryForMs });

  async function answerCall(
    { name, arguments: args = {}, _meta }: CallToolRequest['params'],
    hold: Hold,
  ): Promise<CallToolResult> {
    const { signal } = hold;
    const runId = _meta?.[runIdKey];
    if (runId !== undefined && (typeof runId !== 'string' || !runId))
      return refusal('invalid_request', `In _meta, ${runIdKey} must be some text.`);
    const tools = (await client.tools({ signal })).filter(isOffered);
    if (name !== statusTool && name !== repeatTool) {
      const tool = tools.find((tool) => isCalled(tool, name));
      if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'There is no tool of that name.');
      return join(tool, { args, runId }, hold);
    }

    const { data: ticket } = ActionId.safeParse(args.ticket);
    if (!ticket) return refusal('invalid_request', 'Pass the ticket exactly as an earlier answer gave it.');
    const waitMs = name === statusTool ? hold.timeLeft() : 0;
    const action = await client.wait(ticket, { waitMs, signal });
    const tool = tools.find((tool) => tool.name === action.tool);
    const { runId: ownRun } = action.context;
    // Its result would reach this run without its marks.
    if (name === statusTool && action.marks && runId && ownRun && runId !== ownRun)
      return refusal(
        'other_run',
        `That call was made in another conversation, where it is ${action.status}. Its result can be collected only there.`,
      );
    if (name === statusTool) return deliver(action, tool, false, signal);
    if (!tool) return refusal('unknown_tool', 'The tool of that call is not offered here.');
    return join(tool, { args: action.edit?.original ?? action.args, runId: runId ?? ownRun }, hold, action);
  }

  /**
   * Joins the last action of the call's series, or proposes the next. Racing requests derive the same key.
   * A repeat names the action that it follows, so sending it twice adds one action and not two.
   */
  async function join(
    tool: ToolInfo,
    { args, runId }: { args: JsonObject; runId?: string },
    { timeLeft, signal }: Hold,
    repeated?: Action,
  ): Promise<CallToolResult> {
    const call = { tool: tool.name, args, context: { runId } };
    const name = seriesName(call);
    const series = await transport.send<Series>({ method: 'GET', path: `/series/${name}`, signal });
    const { length, lastId, isDelivered = false } = series;
    const last = lastId === null ? undefined : await client.wait(lastId, { waitMs: 0, signal });

    const isRepeat = repeated?.final && repeated.id === last?.id;
    if (!last || isRepeat || isSpent({ action: last, isDelivered }, tool, holdMs)) {
      const next = await client.propose(call, { key: `${name}.${length + 1}`, waitMs: timeLeft(), signal });
      return deliver(next, tool, false, signal);
    }
    const action = last.final ? last : await client.wait(last.id, { waitMs: timeLeft(), signal });
    return deliver(action, tool, last.final, signal);
  }

  /** Tells the gate that the client has had this outcome, if that makes the same call again a new one. */
  async function deliver(
    action: Action,
    tool: ToolInfo | undefined,
    stored: boolean,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const isSpentIf = (isDelivered: boolean) =>
      tool !== undefined && isSpent({ action, isDelivered }, tool, holdMs);
    if (isSpentIf(true) && !isSpentIf(false)) {
      // Without it, the next identical call only gets this answer again, with a notice.
      await transport
        .send({ method: 'POST', path: `/actions/${action.id}/delivery`, body: {}, once: true, signal })
        .catch(() => {});
    }
    return answerFor(action, { relay: Boolean(tool?.server), stored, isFresh: isSpentIf(true) });
  }

  return () => {
    const server = new Server({ name: 'secondkey', version }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler('tools/list', async (_request, { mcpReq: { signal } }) => ({
      tools: catalogue(await client.tools({ signal })),
    }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { signal } }) => {
      const hold = { timeLeft: countdown(holdMs), signal };
      const answer = await answerCall(params, hold).catch((error: unknown) => {
        if (error instanceof SecondkeyError) return answerForError(error);
        throw error;
      });
      return server.projectCallToolResult(answer, undefined);
    });
    return server;
  };
}
