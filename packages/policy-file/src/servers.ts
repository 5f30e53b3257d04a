import type { Env } from '@secondkey/config';
import type { Place, Steps } from '@secondkey/config/files';
import { canonicalJson, sha256 } from '@secondkey/protocol';
import type { ServerEntry } from './format.ts';
import type { Credentials } from './http/credentials.ts';
import { type Address, addressOf, checkEndpoint, compileEndpoint } from './http/endpoint.ts';
import type { Definition, Lock } from './lock.ts';
import { uriProblem } from './materials.ts';
import { defaultTimeoutMs, type Runnable } from './run.ts';
import type { ArgsCheck } from './schema/args.ts';
import { compileForeignArgs } from './schema/foreign.ts';
import { compileTexts, fillVariables, parseVariables } from './template.ts';

const separator = '__';
const nameLengthMax = 128;
const noCall = { id: '', agent: '', tool: '', args: {}, context: {} };

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** An MCP server. */
export interface Server {
  name: string;
  /** Of its entry and its credentials as written, without the values of its variables. */
  hash: string;
  timeoutMs: number;
  /** Whether its credentials are OAuth's. */
  takesToken?: boolean;
  /** How to reach it. Throws unless the environment makes it usable. */
  locate(env: Env): Address | Program;
}

export interface McpRun extends Runnable {
  kind: 'mcp';
  server: Server;
  definition: Definition;
  checkArgs: ArgsCheck;
}

/** The text before `__`, `:resources/` or `:prompts/`, or nothing. */
export const serverNameIn = (tool: string) =>
  tool.slice(0, Math.max(tool.search(/__|:resources\/|:prompts\//), 0));

/** Resources and prompts stand apart, so that a pattern for a server's tools does not open them. */
const prefixOf = (server: string, { material }: Definition) =>
  server + (material ? (material.as === 'prompt' ? ':prompts/' : ':resources/') : separator);

/** A character that a tool's name cannot hold becomes `_`. */
export const serverToolName = (server: string, definition: Definition) =>
  (prefixOf(server, definition) + definition.name.replace(/[^\w.:/-]/gu, '_')).slice(0, nameLengthMax);

export const isRenamed = (server: string, definition: Definition) =>
  serverToolName(server, definition) !== prefixOf(server, definition) + definition.name;

export function compileServer(
  name: string,
  entry: ServerEntry,
  known: ReadonlyMap<string, Credentials>,
  place: Place,
): Server {
  const { url, headers, credentials, command, args = [], env = {}, timeout = defaultTimeoutMs } = entry;
  const written = { ...entry, ...(credentials && { credentials: known.get(credentials)?.written ?? null }) };
  const server = { name, hash: sha256(canonicalJson(written)), timeoutMs: timeout };
  const stray = (url ? (['command', 'args', 'env'] as const) : (['headers', 'credentials'] as const)).find(
    (key) => entry[key],
  );
  if (stray)
    throw place.at(stray).error('a server has either url, headers and credentials, or command, args and env');

  if (url) {
    const endpoint = compileEndpoint(
      { url, headers, credentials },
      { shapes: { args: { additionalProperties: false } }, credentials: known },
      place,
    );
    const locate = (variables: Env) => {
      checkEndpoint(endpoint, variables);
      return addressOf(endpoint, noCall, variables);
    };
    return { ...server, takesToken: endpoint.credentials?.written.oauth2 !== undefined, locate };
  }
  if (!command) throw place.error('needs a url or a command');
  const program = parseVariables(command, place.at('command'));
  const words = args.map((text, index) => parseVariables(text, place.at('args', index)));
  const readEnv = compileTexts(env, place.at('env'));
  return {
    ...server,
    locate: (variables) => ({
      command: fillVariables(program, variables),
      args: words.map((word) => fillVariables(word, variables)),
      env: readEnv(variables),
    }),
  };
}

function mcpRun(server: Server, definition: Definition, uris: ReadonlySet<string>): McpRun {
  return {
    kind: 'mcp',
    hashed: { server: server.hash, definition },
    timeoutMs: server.timeoutMs,
    idempotentMs: null,
    server,
    definition,
    checkArgs: compileForeignArgs(definition.inputSchema),
    ...(definition.material?.as === 'template' && {
      argsProblem: ({ args }) => uriProblem(String(args.uri), uris),
    }),
  };
}

/**
 * The tools of these servers that the lock file holds, by the name that agents use. A renamed one counts only if the
 * policy has an entry under that very name, and no other tool could be meant by it.
 */
export function* pinnedTools(
  servers: ReadonlyMap<string, Server>,
  lock: Lock,
  entries: readonly string[],
): Steps<Map<string, McpRun>> {
  const runs = new Map<string, McpRun>();
  const listed = new Set(entries);
  for (const server of servers.values()) {
    const definitions = lock.get(server.name) ?? [];
    const uris = new Set(
      definitions.flatMap(({ material }) => (material?.as === 'resource' ? material.uri : [])),
    );
    const counts = new Map<string, number>();
    for (const name of definitions.map((definition) => serverToolName(server.name, definition)))
      counts.set(name, (counts.get(name) ?? 0) + 1);
    for (const definition of definitions) {
      const name = serverToolName(server.name, definition);
      const isMeant = listed.has(name) && counts.get(name) === 1;
      // Unlike tools, two templates can have the same name.
      const isPlain = !isRenamed(server.name, definition) && (!definition.material || counts.get(name) === 1);
      if (isPlain || isMeant) runs.set(name, mcpRun(server, definition, uris));
      yield;
    }
  }
  return runs;
}
