import { z } from 'zod';
import { sha256 } from './hash.ts';
import { canonicalJson, type JsonObject } from './json.ts';
import { limits } from './limits.ts';
import { lookLimits } from './look.ts';
import { ActionId, JsonObjectSchema, Name, ToolName } from './names.ts';

const linksMax = 64;

const Folder = z
  .string()
  .max(4096)
  .regex(/^(\/|[A-Za-z]:[\\/]|\\\\)/, 'expected an absolute path');

/** What the agent says about its call. Strict, because a misspelt `onBehalfOf` would lift maker-checker. */
export const Context = z
  .strictObject({
    runId: z.string(),
    onBehalfOf: z.string().min(1).max(256),
    userRequest: z.string(),
    agentOutput: z.unknown(),
    evidence: z.unknown(),
    model: z.string(),
    workflowVersion: z.string(),
    credentialScope: z.union([z.string(), z.array(z.string())]),
    workspace: Folder,
    cwd: Folder,
    home: Folder,
    links: z
      .record(Folder, Folder)
      .refine((links) => Object.keys(links).length <= linksMax, `has more than ${linksMax} paths`),
    /** By program, the cluster, profile or project that it would reach. Empty where that cannot be told. */
    targets: z.record(z.string().max(32), z.string().max(256)),
    /** By the id of a search that policy asked for: the secrets, and the places outside, that it would reach. */
    found: z
      .record(z.string().max(64), z.array(Folder).max(lookLimits.finds))
      .refine(
        (found) => Object.keys(found).length <= lookLimits.searches,
        `has more than ${lookLimits.searches} searches`,
      ),
    /** Whoever proposes the call cannot see the disk on which it would run. */
    blind: z.boolean(),
    /** The scripts of this call that the run wrote whole, and that have not changed since. */
    wrote: z.array(Folder).max(lookLimits.scripts),
    subagent: z.string(),
    /** The command can run only inside the host's sandbox. */
    confined: z.boolean(),
    confidence: z.number().min(0).max(1),
  })
  .partial();
export type Context = z.infer<typeof Context>;

export const Call = z.strictObject({ tool: ToolName, args: JsonObjectSchema, context: Context.default({}) });
export type Call = z.infer<typeof Call>;

/** The one value that is hashed, shown, voted on, sealed and sent. */
export const Payload = z.object({
  id: ActionId,
  salt: z.string(),
  tenant: Name,
  agent: Name,
  owner: Name.optional().describe(
    "The agent's owner when it was proposed. The gate says so, never the agent.",
  ),
  tool: ToolName,
  args: JsonObjectSchema,
  context: Context,
});
export type Payload = z.infer<typeof Payload>;

/** Salted, so that erased facts cannot be guessed from a statement. */
export const hashFacts = ({ salt }: Pick<Payload, 'salt'>, facts: JsonObject) =>
  sha256(salt + canonicalJson(facts));

// No part can hold a line feed, so no two lists of parts give one text.
const deriveId = (...parts: string[]) => `act_${sha256(parts.join('\n')).slice(0, 32)}`;

export function actionId(of: {
  deployment: string;
  tenant: string;
  agent: string;
  idempotencyKey: string;
}): string {
  return deriveId('secondkey.action.v1', of.deployment, of.tenant, of.agent, of.idempotencyKey);
}

/** The id of the action that an edit, or asking again, puts in the place of `supersededId`. */
export function editId(supersededId: string): string {
  return deriveId('secondkey.edit.v1', supersededId);
}

/** The id of a rollback: the first of `undoneId`, or the one after `earlierId` came to nothing. */
export function undoId(undoneId: string, earlierId: string | null): string {
  return deriveId('secondkey.undo.v1', undoneId, earlierId ?? '');
}

/** A change of case or spacing does not make another person. */
export function foldPerson(person: string): string {
  return person.normalize('NFKC').trim().toLowerCase();
}

/**
 * Stands for a person in the list of those who may not approve an action. `onBehalfOf` is the agent's
 * text, so it stays out of statements.
 */
export function personTag(action: string, person: string): string {
  return sha256(`${action}\n${foldPerson(person)}`).slice(0, 32);
}

/** How large a call's result may be, as JSON. */
export function resultBytesMax({ args, context }: Pick<Payload, 'args' | 'context'>): number {
  return limits.callAndResultBytesMax - Buffer.byteLength(JSON.stringify([args, context]));
}
