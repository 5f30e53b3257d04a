import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Env } from '@secondkey/config';
import { Definition, type McpRun, type Server } from '@secondkey/policy-file';
import { canonicalJson, limits, type Payload, type Trace } from '@secondkey/protocol';
import { version } from '../../../package.json';
import { toResult } from './http.ts';
import { type Exchange, unsent } from './rules.ts';

/** With these a server says that it never began the call. */
const refusals: number[] = [
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
];

async function connect(server: Server, env: Env): Promise<Client> {
  const place = server.locate(env);
  // A server's own log could quote arguments, so it does not reach ours.
  const transport =
    'url' in place
      ? new StreamableHTTPClientTransport(new URL(place.url), {
          requestInit: { headers: place.headers, redirect: 'error' },
        })
      : new StdioClientTransport({ ...place, stderr: 'ignore' });
  // Answering a request for more input would send the call a second time.
  const options = { versionNegotiation: { mode: 'auto' }, inputRequired: { autoFulfill: false } } as const;
  const client = new Client({ name: 'secondkey', version }, options);
  await client.connect(transport, { timeout: server.timeoutMs }).catch(async (error: unknown) => {
    await transport.close();
    throw error;
  });
  return client;
}

async function listOn(client: Client, { timeoutMs }: Server): Promise<Definition[]> {
  const { tools } = await client.listTools(undefined, { cacheMode: 'bypass', timeout: timeoutMs });
  return tools.map((tool) => Definition.parse(tool));
}

/** What a server offers now. */
export async function listTools(server: Server, env: Env): Promise<Definition[]> {
  const client = await connect(server, env);
  return listOn(client, server).finally(() => client.close());
}

/** Keeps one connection to each server, and makes a new one after any fault. */
export function createMcp(env: Env) {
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
    async prepare({ server, definition }: McpRun) {
      const pending = connection(server);
      try {
        const client = await pending;
        const offered = (await listOn(client, server)).filter(({ name }) => name === definition.name);
        if (canonicalJson(offered) !== canonicalJson([definition])) return 'changed';
        return (payload: Payload, startBy: number, trace?: Trace | null) =>
          call(client, { server, definition }, payload, startBy, trace);
      } catch {
        retire(server, pending);
        return 'unreachable';
      }
    },
    async close(): Promise<void> {
      await Promise.allSettled([...open].map((client) => client.close()));
    },
  };
}

/** Sends a call once, and never throws. */
async function call(
  client: Client,
  { server, definition }: Pick<McpRun, 'server' | 'definition'>,
  { id, args }: Payload,
  startBy: number,
  trace?: Trace | null,
): Promise<Exchange> {
  if (Date.now() >= startBy) return unsent('grant_expired');
  const sent = { sent: true, httpStatus: null, error: null, result: null, truncated: false };
  // Given a definition, the SDK never sends a call again. Without an output schema it hides no answer.
  const toolDefinition = { ...definition, outputSchema: undefined } as Tool;
  try {
    const params = {
      name: definition.name,
      arguments: args,
      _meta: { ...trace, 'secondkey/approvalId': id },
    };
    const { content, structuredContent, isError } = await client.callTool(params, {
      toolDefinition,
      timeout: server.timeoutMs,
    });
    return { ...sent, ...keep({ content, structuredContent, isError }), said: isError ? 'no' : 'yes' };
  } catch (error) {
    if (error instanceof SdkHttpError) return { ...sent, httpStatus: error.status };
    if (!(error instanceof ProtocolError))
      return { ...sent, error: error instanceof SdkError ? error.code.toLowerCase() : 'reset' };
    const answer = keep({ ...textResult(error.message), isError: true });
    return {
      ...sent,
      ...answer,
      error: `rpc_${error.code}`,
      said: refusals.includes(error.code) ? 'no' : 'unclear',
    };
  }
}

const textResult = (text: string) => ({ content: [{ type: 'text', text }] });

/** An answer that is too large, or is JSON that cannot be signed, is kept as text. */
function keep(answer: object): Pick<Exchange, 'result' | 'truncated'> {
  const bytes = Buffer.from(JSON.stringify(answer));
  const result = toResult(bytes.subarray(0, limits.responseBytesMax));
  return {
    result: typeof result === 'string' ? textResult(result) : result,
    truncated: bytes.length > limits.responseBytesMax,
  };
}
