import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import { canonicalJson, sha256, ToolName } from '@secondkey/protocol';
import { type ArgsCheck, compileForeignArgs } from './args-schema.ts';
import type { ServerEntry } from './format.ts';
import { type Address, addressOf, checkEndpoint, compileEndpoint, defaultTimeoutMs } from './http.ts';
import type { Definition, Lock } from './lock.ts';
import { fillVariables, parseVariables } from './template.ts';

const separator = '__';

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** An MCP server. */
export interface Server {
  name: string;
  /** Of its entry as written, without the values of its variables. */
  hash: string;
  timeoutMs: number;
  /** How to reach it. Throws unless the environment makes it usable. */
  locate(env: Env): Address | Program;
}

export interface McpRun {
  server: Server;
  definition: Definition;
  checkArgs: ArgsCheck;
}

/** The text before `__`, or nothing. */
export const serverNameIn = (tool: string) => tool.slice(0, Math.max(tool.indexOf(separator), 0));

export const serverToolName = (server: string, { name }: Definition) => server + separator + name;

export function compileServer(name: string, entry: ServerEntry, place: Place): Server {
  const { url, headers, command, args = [], env = {}, timeout = defaultTimeoutMs } = entry;
  const server = { name, hash: sha256(canonicalJson(entry)), timeoutMs: timeout };
  const stray = (url ? (['command', 'args', 'env'] as const) : (['headers'] as const)).find(
    (key) => entry[key],
  );
  if (stray) throw place.at(stray).error('a server has either url and headers, or command, args and env');

  if (url) {
    const endpoint = compileEndpoint({ url, headers }, { additionalProperties: false }, place);
    const locate = (variables: Env) => {
      checkEndpoint(endpoint, variables);
      return addressOf(endpoint, {}, variables);
    };
    return { ...server, locate };
  }
  if (!command) throw place.error('needs a url or a command');
  const program = parseVariables(command, place.at('command'));
  const words = args.map((text, index) => parseVariables(text, place.at('args', index)));
  const settings = Object.entries(env).map(
    ([key, text]) => [key, parseVariables(text, place.at('env', key))] as const,
  );
  return {
    ...server,
    locate: (variables) => ({
      command: fillVariables(program, variables),
      args: words.map((word) => fillVariables(word, variables)),
      env: Object.fromEntries(settings.map(([key, value]) => [key, fillVariables(value, variables)])),
    }),
  };
}

/** The tools of these servers that the lock file holds, by the name that agents use. */
export function pinnedTools(servers: ReadonlyMap<string, Server>, lock: Lock): Map<string, McpRun> {
  const runs = [...servers.values()].flatMap((server) =>
    (lock.get(server.name) ?? []).map(
      (definition) =>
        [
          serverToolName(server.name, definition),
          { server, definition, checkArgs: compileForeignArgs(definition.inputSchema) },
        ] as const,
    ),
  );
  return new Map(runs.filter(([name]) => ToolName.safeParse(name).success));
}
