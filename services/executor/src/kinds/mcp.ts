import {
  type Client,
  ProtocolError,
  SdkError,
  SdkHttpError,
  type Tool as McpTool,
} from '@modelcontextprotocol/client';
import type { Env } from '@secondkey/config';
import { type McpRun, pin, type Server, type Tool } from '@secondkey/policy-file';
import { canonicalJson, limits, resultBytesMax } from '@secondkey/protocol';
import { connect, type Listed, listOn } from '../mcp/connection.ts';
import { fit, type McpResult, textBlock } from '../mcp/fit.ts';
import { type Exchange, unsent } from '../rules.ts';
import type { Kind, Send } from './kind.ts';

/** Keeps one connection to each server, and makes a new one after any fault. */
export function mcpKind(env: Env): Kind<McpRun> {
  const connections = new Map<string, { hash: string; client: Promise<Client> }>();
  const open = new Set<Client>();

  function connection(server: Server): Promise<Client> {
    const known = connections.get(server.name);
    if (known?.hash === server.hash) return known.client;
    if (known) retire(server, known.client);
    const client = connect(server, env).then((connected) => {
      open.add(connected);
      return connected;
    });
    connections.set(server.name, { hash: server.hash, client });
    return client;
  }

  /** Other calls may still be under way on it, so it is closed only once their time is up. */
  function retire({ name, timeoutMs }: Server, client: Promise<Client>): void {
    if (connections.get(name)?.client === client) connections.delete(name);
    const close = () => client.then((old) => old.close().finally(() => open.delete(old))).catch(() => {});
    setTimeout(() => void close(), limits.grantMs + timeoutMs).unref();
  }

  return {
    /** Reads the tool's definition afresh. If it is the pinned one, gives the way to call the tool. */
    async prepare(run, tool) {
      const pending = connection(run.server);
      try {
        const client = await pending;
        return isPinned(await listOn(client, run.server), run) ? sender(client, run, tool) : 'changed';
      } catch {
        retire(run.server, pending);
        return unsent('unreachable');
      }
    },
    async close() {
      await Promise.allSettled([...open].map((client) => client.close()));
    },
  };
}

function isPinned(listed: Listed[], { definition }: McpRun): boolean {
  try {
    return (
      canonicalJson(listed.filter(({ name }) => name === definition.name).map(pin)) ===
      canonicalJson([definition])
    );
  } catch {
    return false;
  }
}

function sender(client: Client, { server, definition }: McpRun, tool: Tool): Send {
  // Given a definition, the SDK never sends a call again. Without an output schema it hides no answer.
  const toolDefinition = { ...definition, outputSchema: undefined } as McpTool;

  return async (payload, startBy, trace) => {
    if (Date.now() >= startBy) return unsent('grant_expired');
    const sent = { ...unsent(''), sent: true, error: null };
    const answered = (answer: McpResult): Exchange => {
      const kept = fit(answer, resultBytesMax(payload));
      return { ...sent, ...kept, ...(answer.isError ? meaningOfError(tool, kept.result) : { said: 'yes' }) };
    };
    try {
      const params = {
        name: definition.name,
        arguments: payload.args,
        _meta: { ...trace, 'secondkey/approvalId': payload.id },
      };
      return answered(await client.callTool(params, { toolDefinition, timeout: server.timeoutMs }));
    } catch (error) {
      if (error instanceof SdkHttpError) return { ...sent, httpStatus: error.status };
      if (error instanceof ProtocolError)
        return answered({ content: [textBlock(error.message)], isError: true });
      return { ...sent, error: error instanceof SdkError ? error.code.toLowerCase() : 'reset' };
    }
  };
}

/** Servers give the same errors, whatever their code, before a handler runs and after it. Only the policy can know. */
function meaningOfError(
  { risk, failedWhen }: Tool,
  result: McpResult,
): Pick<Exchange, 'said' | 'error' | 'fault'> {
  const text = result.content
    .flatMap((block) => (typeof block.text === 'string' ? block.text : []))
    .join('\n');
  const failed = failedWhen?.({ text, body: result });
  const isKnown = risk === 'read' || (failed && 'value' in failed && failed.value);
  const fault = failed && 'error' in failed && { fault: `failedWhen: ${failed.fault}` };
  return { said: isKnown ? 'no' : 'unclear', error: 'tool_error', ...fault };
}
