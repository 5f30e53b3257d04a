import type { Env } from '@secondkey/config';
import type { Run as ToolRun, Tool } from '@secondkey/policy-file';
import type { Payload, RowsMax } from '@secondkey/protocol';
import { httpKind } from './kinds/http.ts';
import type { Host, Kind } from './kinds/kind.ts';
import { type Commit, type Job, type Run, unsent } from './rules.ts';

const kinds: {
  [Name in ToolRun['kind']]: (env: Env, host: Host) => Promise<Kind<Extract<ToolRun, { kind: Name }>>>;
} = {
  agent: async () => ({ prepare: async () => unsent('unreachable') }),
  http: async (env) => httpKind(env),
  // The MCP SDK is large, so it is loaded only for a policy that uses it.
  mcp: async (env, host) => (await import('./kinds/mcp.ts')).mcpKind(env, host),
  postgres: async (env) => (await import('./kinds/postgres.ts')).postgresKind(env),
};

export type Callers = ReturnType<typeof createCallers>;

/** The ways to reach a tool. */
export function createCallers(env: Env, host: Host) {
  const loaded = new Map<string, Promise<Kind>>();

  function kindOf({ run: { kind } }: Tool): Promise<Kind> {
    const known = loaded.get(kind) ?? kinds[kind](env, host);
    loaded.set(kind, known);
    return known;
  }

  return {
    homeElsewhere: async (tool: Tool | undefined, payload: Payload) =>
      tool && (await kindOf(tool)).homeElsewhere?.(tool.run, payload),
    prepare: async (tool: Tool, payload: Payload, rowsMax?: RowsMax) =>
      (await kindOf(tool)).prepare(tool.run, tool, payload, rowsMax),
    look: async (tool: Tool, job: Job, { payload, trace }: Run) =>
      (await kindOf(tool)).look?.(tool.run, job, payload, trace),
    fateOf: async (tool: Tool | undefined, { transaction }: Commit) =>
      (tool && (await (await kindOf(tool)).fateOf?.(tool.run, transaction))) ?? null,
    async close(): Promise<void> {
      for (const kind of loaded.values()) await (await kind).close?.();
    },
  };
}
