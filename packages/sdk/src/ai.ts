import { asSchema, type JSONValue, type ModelMessage, type Tool, type ToolSet } from 'ai';
import { Adapter, type AdapterOptions, type Args, cannotGate, matches, stepAfter, vet } from './adapter.ts';
import { forModel, NoEffect, type Secondkey } from './index.ts';

export { approvalId } from './adapter.ts';
export type GateOptions = AdapterOptions<void>;

type CallOptions = Parameters<NonNullable<Tool['execute']>>[1];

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
  const parts = partsOf(history);
  const answered = new Set(
    parts.flatMap((part) => (part.type === 'tool-approval-response' ? part.approvalId : [])),
  );
  const answers = [];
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
    answers.push({ type: 'tool-approval-response', approvalId: request.approvalId, approved: true });
  }
  if (answers.length === 0) return [...messages];
  // The SDK reads answers from the last message alone.
  const last = history.at(-1);
  const [earlier, kept] = last?.role === 'tool' ? [messages.slice(0, -1), last.content] : [messages, []];
  return [...earlier, { role: 'tool', content: [...kept, ...answers] } as unknown as Message];
}

function gateTool(adapter: Adapter<void>, name: string, tool: Tool): Tool {
  if (tool.type === 'provider' && !tool.execute) throw cannotGate(name, 'its provider runs it');

  async function parse(args: Args): Promise<unknown> {
    const parsed = (await asSchema(tool.inputSchema).validate?.(args)) ?? { success: true, value: args };
    if (!parsed.success) throw parsed.error;
    return parsed.value;
  }

  async function needsApproval(input: unknown, { toolCallId: id, messages }: CallOptions): Promise<boolean> {
    // Version 6 denies a resumed call that no longer needs approval, whatever the reviewers decided.
    const last = partsOf(messages).findLast((part) => 'toolCallId' in part && part.toolCallId === id);
    if (last?.type === 'tool-approval-request') return true;
    const step = stepIn(adapter, messages, id);
    return (await adapter.pending({ id, step, tool: name, input, host: undefined })) !== undefined;
  }

  async function execute(input: unknown, options: CallOptions): Promise<unknown> {
    const { toolCallId: id, messages, abortSignal: signal } = options;
    const call = { id, step: stepIn(adapter, messages, id), tool: name, input, host: undefined, signal };
    const outcome = await adapter.perform(call, async (sealed) => {
      if (!tool.execute) throw new NoEffect(`The policy leaves ${name} to the agent, but it has no execute`);
      if (!matches(input, sealed)) await vet(sealed, parse);
      return lastOf(await tool.execute(sealed, options));
    });
    const told = forModel(outcome);
    return told === outcome.result ? told : { ...(told as object), secondkey: true };
  }

  /** The tool's own conversion is for its result, and must not swallow what the gate has to say. */
  const toModelOutput: Tool['toModelOutput'] = async (part) => {
    const convert = (output: unknown) => tool.toModelOutput?.({ ...part, output });
    if (part.output?.secondkey !== true) return (await convert(part.output)) ?? plain(part.output);
    const { secondkey: _, ...notice } = part.output as { secondkey: true; result?: unknown };
    const converted = 'result' in notice ? await convert(notice.result) : undefined;
    return plain(converted ? { ...notice, result: 'value' in converted ? converted.value : null } : notice);
  };

  // A refusal does not fit the tool's output schema.
  const gated = { ...tool, outputSchema: undefined, needsApproval, execute, toModelOutput } as Tool;
  adapters.set(gated, adapter);
  return gated;
}

function plain(output: unknown) {
  if (typeof output === 'string') return { type: 'text', value: output } as const;
  return { type: 'json', value: (output ?? null) as JSONValue } as const;
}

/** Counts results, since a call is itself in the history when it is resumed and not when it is first made. */
function stepIn(adapter: Adapter<void>, messages: readonly ModelMessage[], id: string): string | undefined {
  const results = partsOf(messages).filter(
    (part) => part.type === 'tool-result' && part.toolCallId === id && !adapter.skips(part.toolName),
  );
  return stepAfter(results.length);
}

function partsOf(messages: readonly ModelMessage[] = []) {
  type Part = Exclude<ModelMessage['content'], string>[number];
  return messages.flatMap<Part>(({ content }) => (typeof content === 'string' ? [] : content));
}

/** A tool that streams has its effect only as it is read, and its last value is its result. */
async function lastOf(output: unknown): Promise<unknown> {
  if (typeof output !== 'object' || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const value of output as AsyncIterable<unknown>) last = value;
  return last;
}
