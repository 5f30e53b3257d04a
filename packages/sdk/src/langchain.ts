import { AIMessage, type BaseMessage, ToolMessage } from '@langchain/core/messages';
import {
  type ClientTool,
  DynamicStructuredTool,
  isStructuredTool,
  type ServerTool,
  type StructuredToolInterface,
  type ToolRunnableConfig,
} from '@langchain/core/tools';
import { Validator } from '@langchain/core/utils/json_schema';
import { interopParseAsync, isInteropZodSchema } from '@langchain/core/utils/types';
import { interrupt, isCommand } from '@langchain/langgraph';
import {
  Adapter,
  type AdapterOptions,
  type Args,
  cannotGate,
  stepAfter,
  vet,
  withNotice,
} from './adapter.ts';
import { forModel, type Outcome, type Secondkey } from './index.ts';
import { filename, type Part, partsOf, textPart } from './parts.ts';
import { matches, show } from './shown.ts';

export { approvalId } from './adapter.ts';
/** `runId` is the graph's `thread_id` unless it is given. */
export type GateOptions = Partial<AdapterOptions<ToolRunnableConfig>>;

/**
 * Gates tools for `createAgent` or a `ToolNode`. The gate is inside each tool, where no middleware can
 * change, repeat or release a call after it.
 */
export function gateTools<Tool extends ClientTool | ServerTool>(
  client: Secondkey,
  tools: readonly Tool[],
  options: GateOptions = {},
): (Tool | DynamicStructuredTool)[] {
  const adapter = new Adapter(client, { ...options, runId: options.runId ?? threadId });
  return tools.map((tool) => {
    const { name, type } = tool as { name?: string; type?: string };
    const label = name ?? type ?? 'a tool with no name';
    if (adapter.skips(label)) return tool;
    if (!isStructuredTool(tool as ClientTool)) throw cannotGate(label, 'it is not a tool that runs here');
    return gateTool(adapter, tool as StructuredToolInterface);
  });
}

function threadId({ configurable }: ToolRunnableConfig): string {
  if (configurable?.thread_id === undefined) throw new TypeError('A gated tool needs a thread_id or a runId');
  return String(configurable.thread_id);
}

function gateTool(
  adapter: Adapter<ToolRunnableConfig>,
  tool: StructuredToolInterface,
): DynamicStructuredTool {
  const { name, description, schema, returnDirect, extras } = tool;

  async function parse(args: Args): Promise<unknown> {
    if (isInteropZodSchema(schema)) return named(await interopParseAsync(schema, args));
    const { errors } = new Validator(structuredClone(schema) as object).validate(args);
    if (errors.length > 0) throw new Error(errors.map(({ error }) => error).join(' '));
    return args;
  }

  /** The tool parses its input again, so it needs one that parses to the sealed arguments. */
  async function inputFor(sealed: Args, asked: Args): Promise<Args> {
    if (matches(await parse(asked), sealed)) return asked;
    await vet(sealed, parse);
    return sealed;
  }

  async function func(input: unknown, _: unknown, config: ToolRunnableConfig = {}): Promise<unknown> {
    const { id = '', args: asked = {} } = config.toolCall ?? {};
    const call = {
      id,
      step: stepIn(adapter, config, id),
      tool: name,
      input: show(named(input), asked),
      written: asked,
      host: config,
      signal: config.signal,
    };
    let output: unknown;
    const run = async (sealed: Args) => {
      output = await tool.invoke(
        { type: 'tool_call', id, name, args: await inputFor(sealed, asked) },
        config,
      );
      const answer = replyIn(output, id);
      if (answer?.status === 'error') throw new Error(answer.text);
      return answer?.content ?? null;
    };
    const attempt = async () =>
      (await adapter.pending(call)) ?? adapter.perform(call, run, { canPause: true });
    let outcome = await attempt();
    // A resume value is only a wake-up: whatever it says, the gate is asked again.
    for (; adapter.pausesFor(outcome); outcome = await attempt()) {
      const { action, message } = outcome;
      interrupt({ approvalId: action?.id, tool: name, args: action?.args, message });
    }
    const own = replyIn(output, id);
    const reply = own ?? new ToolMessage({ name, tool_call_id: id, content: '', status: statusOf(outcome) });
    reply.content = contentOf(outcome);
    return isCommand(output) ? output : reply;
  }

  return new DynamicStructuredTool({ name, description, schema, returnDirect, extras, func });
}

function contentOf(outcome: Outcome): ToolMessage['content'] {
  const { result, action } = outcome;
  // The result of a tool that ran here is its reply's content.
  const blocks = action?.runBy === 'agent' && Array.isArray(result) ? result : partsOf(result)?.map(toBlock);
  return blocks ? withNotice(outcome, blocks) : textPart(forModel(outcome)).text;
}

function toBlock(part: Part) {
  if (part.type === 'text') return part;
  const { type, mediaType, data } = part;
  return type === 'image'
    ? { type: 'image_url', image_url: { url: `data:${mediaType};base64,${data}` } }
    : { type, source_type: 'base64', mime_type: mediaType, data, metadata: { filename } };
}

function stepIn(
  adapter: Adapter<ToolRunnableConfig>,
  config: ToolRunnableConfig,
  id: string,
): string | undefined {
  const { state } = config as { state?: { messages?: BaseMessage[] } | BaseMessage[] };
  const messages = (Array.isArray(state) ? state : state?.messages) ?? [];
  const turns = messages.filter(
    (message) =>
      AIMessage.isInstance(message) &&
      message.tool_calls?.some((call) => call.id === id && !adapter.skips(call.name)),
  );
  // A summary has taken the place of the calls that would be counted.
  const isSummarised = messages.some((message) => message.additional_kwargs?.lc_source === 'summarization');
  return isSummarised && /(^|[:_.-])\d{1,3}$/.test(id) ? turns.at(-1)?.id : stepAfter(turns.length - 1);
}

/** A tool that takes one string has it under `input`. */
const named = (input: unknown) => (typeof input === 'string' ? { input } : input);

const statusOf = ({ status }: Outcome) => (status === 'executed' ? 'success' : 'error');

/** A tool answers with a message, or with a command that adds one. */
function replyIn(output: unknown, id: string): ToolMessage | undefined {
  const messages = isCommand(output)
    ? (output.update as { messages?: unknown } | undefined)?.messages
    : output;
  return [messages]
    .flat()
    .find((item): item is ToolMessage => ToolMessage.isInstance(item) && item.tool_call_id === id);
}
