import { asSchema, type JSONValue, jsonSchema, type ModelMessage, type Tool, type ToolSet } from 'ai';
import { Adapter, type AdapterOptions, cannotGate, stepAfter, vet } from './adapter.ts';
import { forModel, NoEffect, type Secondkey } from './index.ts';
import { fieldsOf, filename, type Part, partsOf, textPart, throwIfMcpError } from './parts.ts';
import { whyNotPlain } from './plain-json.ts';
import { matches, show } from './shown.ts';

export { approvalId } from './adapter.ts';
export type GateOptions = AdapterOptions<void>;

type CallOptions = Parameters<NonNullable<Tool['execute']>>[1];
type ModelOutput = Awaited<ReturnType<NonNullable<Tool['toModelOutput']>>>;

const adapters = new WeakMap<object, Adapter<void>>();

/** Gates a tool set for `generateText`, `streamText` or an agent, in version 6 or 7. */
export function gateTools<Tools extends Record<string, object>>(
  client: Secondkey,
  tools: Tools,
  options: GateOptions,
): Tools {
  const adapter = new Adapter(client, options);
  const entries = Object.entries(tools as unknown as ToolSet).map(([name, tool]) => [
    name,
    adapter.skips(name) ? tool : gateTool(adapter, name, tool as Tool),
  ]);
  return Object.fromEntries(entries) as Tools;
}

/**
 * The messages with which a paused run goes on, or undefined while any of its calls is undecided:
 * the SDK loses results when only a part of a step is answered.
 */
export async function resume<Message extends { role: string }>(
  tools: Record<string, object>,
  messages: readonly Message[],
): Promise<Message[] | undefined> {
  const history = messages as unknown as ModelMessage[];
  const parts = partsIn(history);
  const answered = new Set(
    parts.flatMap((part) => (part.type === 'tool-approval-response' ? part.approvalId : [])),
  );
  const answers = [];
  const settled = new Set<unknown>();
  for (const request of parts) {
    if (request.type !== 'tool-approval-request' || answered.has(request.approvalId)) continue;
    const id = request.toolCallId;
    const call = parts.filter((part) => part.type === 'tool-call').findLast((part) => part.toolCallId === id);
    const adapter = call && adapters.get(tools[call.toolName] ?? {});
    // A request from an ungated tool is the application's to answer.
    if (!call || !adapter) return undefined;
    const step = stepIn(adapter, history, id);
    if (await adapter.pending({ id, step, tool: call.toolName, input: call.input, host: undefined }))
      return undefined;
    if (await parsesToItself(tools[call.toolName] as Tool, call.input)) settled.add(request);
    answers.push({ type: 'tool-approval-response', approvalId: request.approvalId, approved: true });
  }
  if (answers.length === 0) return [...messages];
  // The SDK would parse the model's own arguments again, and refuse the call if a default such as the time has changed.
  const stable = history.map((message) =>
    message.role === 'assistant' && Array.isArray(message.content)
      ? {
          ...message,
          content: message.content.map((part) => (settled.has(part) ? withoutWritten(part) : part)),
        }
      : message,
  );
  // It reads answers from the last message alone.
  const last = history.at(-1);
  const [earlier, kept] = last?.role === 'tool' ? [stable.slice(0, -1), last.content] : [stable, []];
  return [...earlier, { role: 'tool', content: [...kept, ...answers] }] as unknown as Message[];
}

async function parsesToItself({ inputSchema }: Tool, input: unknown): Promise<boolean> {
  const parsed = await asSchema(inputSchema).validate?.(structuredClone(input));
  return parsed?.success === true && matches(parsed.value, fieldsOf(input));
}

function withoutWritten(request: object): object {
  const { inputSchemaInput: _, ...rest } = fieldsOf(request);
  return rest;
}

function gateTool(adapter: Adapter<void>, name: string, tool: Tool): Tool {
  if (tool.type === 'provider' && !tool.execute) throw cannotGate(name, 'its provider runs it');

  const schema = asSchema(tool.inputSchema);
  const validate = async (args: unknown) =>
    (await schema.validate?.(args)) ?? ({ success: true, value: args } as const);

  async function parse(args: unknown): Promise<unknown> {
    const parsed = await validate(args);
    if (!parsed.success) throw parsed.error;
    return parsed.value;
  }

  // The SDK keeps a call's input in its messages, which go through JSON. So it gets the form that reviewers see.
  const parsedInputs = new WeakMap<object, unknown>();
  const inputSchema = jsonSchema(() => schema.jsonSchema, {
    async validate(args) {
      const parsed = await validate(args);
      if (!parsed.success || !whyNotPlain(parsed.value)) return parsed;
      const shown = show(parsed.value, args);
      parsedInputs.set(fieldsOf(shown), parsed.value);
      return { success: true, value: shown };
    },
  });

  /** What the tool's own schema made of a call. After a pause, that is made again from what the model wrote. */
  async function parsedFrom(input: unknown, { toolCallId: id, messages }: CallOptions): Promise<unknown> {
    const request = partsIn(messages).findLast((part) => 'toolCallId' in part && part.toolCallId === id);
    if (request?.type !== 'tool-approval-request') return parsedInputs.get(fieldsOf(input)) ?? input;
    const parsed = await validate(fieldsOf(request).inputSchemaInput ?? input);
    return parsed.success && whyNotPlain(parsed.value) ? parsed.value : input;
  }

  async function needsApproval(input: unknown, { toolCallId: id, messages }: CallOptions): Promise<boolean> {
    // Version 6 denies a resumed call that no longer needs approval, whatever the reviewers decided.
    const last = partsIn(messages).findLast((part) => 'toolCallId' in part && part.toolCallId === id);
    if (last?.type === 'tool-approval-request') return true;
    const step = stepIn(adapter, messages, id);
    return (await adapter.pending({ id, step, tool: name, input, host: undefined })) !== undefined;
  }

  async function execute(input: unknown, options: CallOptions): Promise<unknown> {
    const { toolCallId: id, messages, abortSignal: signal } = options;
    const call = { id, step: stepIn(adapter, messages, id), tool: name, input, host: undefined, signal };
    const outcome = await adapter.perform(call, async (sealed) => {
      if (!tool.execute) throw new NoEffect(`The policy leaves ${name} to the agent, but it has no execute`);
      const parsed = await parsedFrom(input, options);
      const output = await lastOf(
        await tool.execute(matches(parsed, sealed) ? parsed : await vet(sealed, parse), options),
      );
      throwIfMcpError(output);
      return output;
    });
    const told = forModel(outcome);
    return told === outcome.result ? told : { ...(told as object), secondkey: true };
  }

  /** The tool's own conversion is for its result, and must not swallow what the gate has to say. */
  const toModelOutput: Tool['toModelOutput'] = async (part) => {
    const input = parsedInputs.get(fieldsOf(part.input)) ?? part.input;
    const convert = async (output: unknown) =>
      (await tool.toModelOutput?.({ ...part, input, output })) ?? plain(output);
    if (part.output?.secondkey !== true) return convert(part.output);
    const { secondkey: _, result, ...notice } = part.output as Record<string, unknown>;
    if (result === undefined) return plain(notice);
    // An error is not what the tool's conversion expects.
    const told = notice.status === 'executed' ? await convert(result) : plain(result);
    if (told.type === 'content') return { ...told, value: [textPart(notice), ...told.value] };
    const value = { ...notice, result: 'value' in told ? told.value : told.reason } as JSONValue;
    return { ...told, type: told.type.startsWith('error') ? 'error-json' : 'json', value };
  };

  // A refusal does not fit the tool's output schema.
  const gated = {
    ...tool,
    inputSchema,
    outputSchema: undefined,
    needsApproval,
    execute,
    toModelOutput,
  } as Tool;
  adapters.set(gated, adapter);
  return gated;
}

function plain(output: unknown): ModelOutput {
  if (typeof output === 'string') return { type: 'text', value: output };
  const parts = partsOf(output);
  return parts
    ? { type: 'content', value: parts.map(toContent) }
    : { type: 'json', value: (output ?? null) as JSONValue };
}

/** In the form that both versions take. */
function toContent(part: Part) {
  if (part.type === 'text') return part;
  return part.type === 'image'
    ? ({ ...part, type: 'image-data' } as const)
    : ({ ...part, type: 'file-data', filename } as const);
}

/** Counts results, since a call is itself in the history when it is resumed and not when it is first made. */
function stepIn(adapter: Adapter<void>, messages: readonly ModelMessage[], id: string): string | undefined {
  const results = partsIn(messages).filter(
    (part) => part.type === 'tool-result' && part.toolCallId === id && !adapter.skips(part.toolName),
  );
  return stepAfter(results.length);
}

function partsIn(messages: readonly ModelMessage[] = []) {
  type MessagePart = Exclude<ModelMessage['content'], string>[number];
  return messages.flatMap<MessagePart>(({ content }) => (typeof content === 'string' ? [] : content));
}

/** A tool that streams has its effect only as it is read, and its last value is its result. */
async function lastOf(output: unknown): Promise<unknown> {
  if (typeof output !== 'object' || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const value of output as AsyncIterable<unknown>) last = value;
  return last;
}
