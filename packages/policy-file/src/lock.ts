import { format, parse } from 'node:path';
import { atOnce, FileError, type Steps } from '@secondkey/config/files';
import { explainIssues, JsonObjectSchema, Material, parseJson } from '@secondkey/protocol';
import { z } from 'zod';
import { toCurrentDialect } from './schema/dialects.ts';
import { storable } from './schema/foreign.ts';
import { loopIn } from './schema/loops.ts';

/** All of an MCP tool that could change what a model or a reviewer takes it to do. */
export const Definition = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  inputSchema: JsonObjectSchema,
  outputSchema: JsonObjectSchema.optional(),
  annotations: JsonObjectSchema.optional(),
  /** Set by us, for a resource or a prompt. */
  material: Material.optional(),
});
export type Definition = z.infer<typeof Definition>;

const ListedTool = Definition.omit({ material: true });

/** A tool that a server lists, as the lock file and the log can hold it. Throws if they cannot. */
export function pin(listed: unknown, material?: Material): Definition {
  const parsed = ListedTool.safeParse(listed);
  if (!parsed.success) throw new Error(explainIssues(parsed.error));
  const definition = storable({ ...parsed.data, ...(material && { material }) });
  const loop = loopOf(definition);
  if (loop) throw new Error(loop);
  return definition;
}

const loopOf = ({ inputSchema }: Definition) => loopIn(toCurrentDialect(inputSchema))?.cause;

/** The pinned tools, by server. */
export type Lock = ReadonlyMap<string, readonly Definition[]>;

const LockFile = z.strictObject({
  version: z.literal(1),
  servers: z.record(z.string(), z.array(Definition)),
});

export function lockFileOf(policyFile: string): string {
  const { dir, name } = parse(policyFile);
  return format({ dir, name, ext: '.lock.json' });
}

export function formatLock(lock: Lock): string {
  return `${JSON.stringify({ version: 1, servers: Object.fromEntries(lock) }, null, 2)}\n`;
}

export const parseLock = (text: string | null, policyFile: string): Lock =>
  atOnce(parseLockInSteps(text, policyFile));

export function* parseLockInSteps(text: string | null, policyFile: string): Steps<Lock> {
  if (text === null) return new Map();
  try {
    const value = parseJson(text.trim());
    yield;
    const lock = new Map(Object.entries(LockFile.parse(value).servers));
    for (const [server, definitions] of lock) {
      for (const definition of definitions) {
        yield;
        const loop = loopOf(definition);
        if (loop) throw new Error(`In the tool "${definition.name}" of the server ${server}, ${loop}`);
      }
    }
    return lock;
  } catch (error) {
    const cause = error instanceof z.ZodError ? explainIssues(error) : (error as Error).message;
    throw new FileError(lockFileOf(policyFile), null, `remove it and run mcp import again. ${cause}`);
  }
}
