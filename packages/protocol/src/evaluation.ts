import { z } from 'zod';
import { Hash, JsonObjectSchema, Name } from './names.ts';

/** From the most lenient to the strictest. */
export const Verdict = z.enum(['allow', 'warn', 'ask', 'block']);
export type Verdict = z.infer<typeof Verdict>;

/** What one `ask` rule needs: a different person in each seat, holding any one of that seat's roles. */
export const Ask = z.object({
  rule: z.string(),
  seats: z.array(z.array(Name).min(1)).min(1),
  stepUp: z.literal('passkey').optional(),
});
export type Ask = z.infer<typeof Ask>;

export const MatchedRule = z.object({ id: z.string(), verdict: Verdict, reason: z.string() });
export type MatchedRule = z.infer<typeof MatchedRule>;

export const BlockCode = z.enum([
  'policy_rule',
  'unknown_tool',
  'invalid_args',
  'condition_error',
  'facts_unavailable',
]);
export type BlockCode = z.infer<typeof BlockCode>;

export const RunTerms = z.object({
  by: z.enum(['executor', 'agent']),
  /** How long a seal is good for. */
  withinMs: z.int().positive(),
  /** How long one attempt may take. For an agent, how long it has to report the result. */
  timeoutMs: z.int().positive(),
  /** For how long the tool remembers an idempotency key. Null if it must be sent only once. */
  idempotentMs: z.int().positive().nullable(),
});
export type RunTerms = z.infer<typeof RunTerms>;

/** The part of an evaluation that carries authority, and so goes into its statement. */
export const EvaluationClaims = z.object({
  payloadHash: Hash,
  verdict: Verdict,
  policyVersion: Hash,
  /** Null for an unknown tool. */
  toolHash: Hash.nullable(),
  /** SHA-256 of the payload's salt followed by the facts as RFC 8785 JSON. */
  factsHash: Hash,
  /** Empty unless the verdict is `ask`. */
  asks: z.array(Ask),
  /** The `personTag` of each person who may not approve. */
  barred: z.array(z.string()),
});
export type EvaluationClaims = z.infer<typeof EvaluationClaims>;

/** What policy makes of one payload at one moment. */
export const Evaluation = EvaluationClaims.extend({
  /** Set when the verdict is `block`. */
  code: BlockCode.nullable(),
  reason: z.string(),
  rules: z.array(MatchedRule),
  facts: JsonObjectSchema,
  summary: z.string(),
  /** SHA-256 of the tenant and the value of the tool's `resource`. */
  resource: Hash.nullable(),
  /** Whether the edit that made this action also counts as its editor's vote. */
  editorMayApprove: z.boolean(),
  /** Whether the call, if it runs unreviewed, is put up for a look afterwards. */
  spotCheck: z.boolean(),
  irreversible: z.string().nullable(),
  /** How long reviewers have. Set when the verdict is `ask`. */
  expiresInMs: z.int().positive().nullable(),
  /** Null when the verdict is `block`. */
  run: RunTerms.nullable(),
});
export type Evaluation = z.infer<typeof Evaluation>;

/** From the most harmless. */
export const Risk = z.enum(['read', 'draft', 'write']);
export type Risk = z.infer<typeof Risk>;

/** What agents and frontends may know of a tool. */
export const ToolInfo = z.object({
  name: z.string(),
  description: z.string().nullable(),
  risk: Risk,
  args: JsonObjectSchema.nullable().describe('A JSON Schema.'),
  runBy: RunTerms.shape.by,
  server: z.string().nullable().describe("Set for an MCP server's tool, whose result is a CallToolResult."),
});
export type ToolInfo = z.infer<typeof ToolInfo>;
