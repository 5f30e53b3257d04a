import {
  type Agent,
  type AgentOutputType,
  type FunctionTool,
  Handoff,
  type RunContext,
  type RunState,
  tool as sdkTool,
  type Tool,
} from '@openai/agents';
import { Adapter, type AdapterOptions, type Args, cannotGate, isInGatedCall, vet } from './adapter.ts';
import type { Secondkey } from './index.ts';
import { withUniqueCallIds } from './openai-call-ids.ts';
import { outputFor, withoutBytes } from './openai-output.ts';
import { throwIfMcpError } from './parts.ts';
import { matches, show } from './shown.ts';

export { approvalId } from './adapter.ts';
export type GateOptions<Context = unknown> = AdapterOptions<RunContext<Context>>;

type AnyAgent = Handoff['agent'];
type Details = Parameters<FunctionTool['invoke']>[2];

/** The options of `tool()`, as far as the gate reads them. */
interface Definition {
  execute(input: unknown, host: RunContext, details: Details): unknown;
  outputSchema?: { parse?(output: unknown): unknown };
  timeoutMs?: number;
}

const build = sdkTool as unknown as (definition: object) => FunctionTool;
const definitions = new WeakMap<Tool, Definition>();
const gatedAgents = new WeakMap<object, Adapter<RunContext>>();
/** For a tool that is an agent: in each run, the adapter of the agent that can call it. */
const callers = new WeakMap<Tool, WeakMap<RunContext, Adapter<RunContext>>>();
const exposedServers = new WeakSet<object>();
const gatedTools = new WeakSet<Tool>();
const pendingChecks = new WeakMap<Tool, (host: RunContext, json: string, id: string) => Promise<boolean>>();

/**
 * The SDK's `tool()`, remembering its options. A built tool hides its schema's defaults and transforms
 * and turns a throw into text, so the gate could neither show what will run nor tell whether it did.
 */
export const tool = ((definition: Definition) => {
  const built = build(definition);
  definitions.set(built, definition);
  return built;
}) as unknown as typeof sdkTool;

/** Gates, in place, the agent's tools and MCP servers, and every agent that it can hand off to. */
export function gateAgent<Context, Output extends AgentOutputType>(
  client: Secondkey,
  agent: Agent<Context, Output>,
  options: GateOptions<Context>,
): Agent<Context, Output> {
  if (gatedAgents.has(agent)) throw new TypeError(`The agent ${agent.name} is gated already`);
  install(new Adapter(client, options as GateOptions), agent as unknown as AnyAgent);
  return agent;
}

/**
 * Wakes the paused calls that the gate has decided, either way, and leaves the others paused. Without it,
 * the SDK cannot load a state in which only some of a turn's calls have gone on.
 */
export async function resume<State extends Pick<RunState<unknown, AnyAgent>, 'getInterruptions' | 'approve'>>(
  state: State & { _context: unknown; _currentAgent: object },
): Promise<State> {
  const host = state._context as RunContext;
  const caller = gatedAgents.get(state._currentAgent);
  for (const item of state.getInterruptions()) {
    const { agent, rawItem: call } = item;
    if (call.type !== 'function_call') continue;
    const called = (await agent.getAllTools(host)).find(({ name }) => name === call.name);
    const isPending = called && pendingChecks.get(called);
    if (isPending && !(await inRunOf(caller, host, () => isPending(host, call.arguments, call.callId))))
      state.approve(item);
  }
  return state;
}

const inRunOf = <Result>(caller: Adapter<RunContext> | undefined, host: RunContext, work: () => Result) =>
  caller ? caller.sharingRun(host, work) : work();

function install(adapter: Adapter<RunContext>, agent: AnyAgent): void {
  if (gatedAgents.has(agent)) return;
  const replacements = new WeakMap<Tool, Tool>();
  const replace = (original: Tool) => {
    const replacement = replacements.get(original) ?? gateTool(adapter, original);
    replacements.set(original, replacement);
    return replacement;
  };
  const followHandoffs = (host?: RunContext) => {
    for (const handoff of agent.handoffs) {
      const target = handoff instanceof Handoff ? handoff.agent : handoff;
      install(adapter, target);
      const own = gatedAgents.get(target);
      // A run that is resumed after a handoff no longer knows who began it, so the id cannot be handed on.
      if (host && own !== adapter && own?.runOf(host) !== adapter.runOf(host))
        throw new TypeError(`Give ${target.name} the runId of ${agent.name}, which hands off to it`);
    }
  };
  agent.tools.forEach(replace);
  gatedAgents.set(agent, adapter);
  if (typeof agent.model === 'object') agent.model = withUniqueCallIds(agent.model);

  const getAllTools = agent.getAllTools.bind(agent);
  const getMcpTools = agent.getMcpTools.bind(agent);
  const asTool = agent.asTool.bind(agent) as unknown as (options: unknown) => FunctionTool;
  const clone = agent.clone.bind(agent);
  // The runner asks before every turn, so tools and handoffs that were added later are caught too.
  agent.getAllTools = async (...args) => {
    const [host] = args as unknown as [RunContext?];
    followHandoffs(host);
    const tools = await getAllTools(...args);
    if (host) for (const each of tools) callers.get(each)?.set(host, adapter);
    return tools.map(replace);
  };
  // A lost answer has to reach the gate as an error, not as text for the model.
  agent.mcpConfig = { ...agent.mcpConfig, errorFunction: null };
  agent.getMcpTools = async (...args) => {
    agent.mcpServers.forEach(exposeErrors);
    return (await getMcpTools(...args)).map(defineMcpTool);
  };
  agent.asTool = ((options: unknown) => trust(inCallersRun(asTool(options)))) as AnyAgent['asTool'];
  agent.clone = (config) => {
    const copy = clone(config);
    install(adapter, copy);
    return copy;
  };
  followHandoffs();
}

/** In place, since the SDK finds a sub-agent by its tool. */
function inCallersRun(delegate: FunctionTool): FunctionTool {
  const invoke = delegate.invoke.bind(delegate);
  const byRun = new WeakMap<RunContext, Adapter<RunContext>>();
  callers.set(delegate, byRun);
  delegate.invoke = (host, ...rest) => inRunOf(byRun.get(host), host, () => invoke(host, ...rest));
  return delegate;
}

function trust(gated: Tool): Tool {
  gatedTools.add(gated);
  return gated;
}

/** The SDK drops a result's `isError` before the tool's caller could see it. */
function exposeErrors(server: AnyAgent['mcpServers'][number]): void {
  if (exposedServers.has(server)) return;
  exposedServers.add(server);
  for (const method of ['callTool', 'callToolResult'] as const) {
    const call = server[method]?.bind(server) as ((...args: unknown[]) => Promise<unknown>) | undefined;
    if (!call) continue;
    const checked = async (...args: unknown[]) => {
      const result = await call(...args);
      if (isInGatedCall()) throwIfMcpError(result);
      return result;
    };
    Object.assign(server, { [method]: checked });
  }
}

function defineMcpTool(remote: Tool): Tool {
  if (remote.type !== 'function') return remote;
  const execute: Definition['execute'] = (input, host, details) =>
    remote.invoke(host, JSON.stringify(input), details);
  definitions.set(remote, { ...remote, outputSchema: undefined, execute });
  return remote;
}

function gateTool(adapter: Adapter<RunContext>, original: Tool): Tool {
  const { name } = original;
  if (gatedTools.has(original) || adapter.skips(name)) return original;
  if (original.type !== 'function') throw cannotGate(name, 'it is a hosted or built-in tool');
  const definition = definitions.get(original);
  if (!definition) {
    const remedy = 'make it with tool() from secondkey/sdk/openai-agents, or gate its agent before asTool()';
    throw cannotGate(name, remedy);
  }
  // A refusal does not fit the output schema, so that is applied to the tool's own answer alone.
  const { outputSchema, timeoutMs, ...rest } = definition;
  const parser = build({ ...rest, name, errorFunction: null, execute: (input: unknown) => input });

  const parse = (host: RunContext, args: unknown): Promise<unknown> =>
    parser.invoke(host, JSON.stringify(args));

  // The SDK ends a run whose schema makes a Date, so it is given only the JSON Schema. A call is parsed
  // here once, since a default may differ each time.
  const parsedCalls = new WeakMap<RunContext, Map<string, Promise<unknown>>>();
  function parseCall(host: RunContext, args: unknown, id: string | undefined): Promise<unknown> {
    const calls = parsedCalls.get(host) ?? new Map<string, Promise<unknown>>();
    const key = JSON.stringify([id, args]);
    const parsed = calls.get(key) ?? parse(host, args);
    parsedCalls.set(host, calls.set(key, parsed));
    return parsed;
  }

  /** Arguments that the schema rejects go on to `execute`, which tells the model. */
  const needsApproval = (host: RunContext, args: unknown, id?: string) =>
    parseCall(host, args, id).then(
      async (parsed) =>
        (await adapter.pending({ id, tool: name, input: show(parsed, args), written: args, host })) !==
        undefined,
      () => false,
    );

  const execute: Definition['execute'] = async (args, host, details) => {
    const id = details?.toolCall?.callId;
    const parsed = await parseCall(host, args, id);
    const run = async (sealed: Args) => {
      const input = matches(parsed, sealed) ? parsed : await vet(sealed, (edited) => parse(host, edited));
      const output = await definition.execute(input, host, details);
      return withoutBytes(outputSchema?.parse ? outputSchema.parse(output) : output);
    };
    const call = { id, tool: name, input: show(parsed, args), written: args, host, signal: details?.signal };
    // The tool's time limit covers the wait, so half of it is kept for the tool itself.
    return outputFor(await adapter.perform(call, run, { limitMs: timeoutMs && timeoutMs / 2 }));
  };

  const { parameters } = original;
  const gated = build({ ...rest, name, parameters, timeoutMs, isEnabled: true, needsApproval, execute });
  pendingChecks.set(gated, (host, json, id) => needsApproval(host, JSON.parse(json), id));
  return trust(gated);
}
