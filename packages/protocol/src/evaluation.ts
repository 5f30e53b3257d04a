import { z } from 'zod';
import { Material } from './material.ts';
import { Marking, MarksTest } from './marks.ts';
import { Moved } from './moved.ts';
import { Hash, JsonObjectSchema, Name, Time } from './names.ts';
import { Offer, RememberTerms } from './remembered.ts';

/** From the most lenient to the strictest. */
export const Verdict = z.enum(['allow', 'warn', 'ask', 'block']);
export type Verdict = z.infer<typeof Verdict>;

/** What one `ask` rule needs: a different person in each seat, holding any one of that seat's roles. */
export const Ask = z.object({
  rule: z.string(),
  seats: z.array(z.array(Name).min(1)).min(1),
  /** The owner of the agent, who holds `agent.owner` here and no other role. */
  owner: Name.optional(),
  stepUp: z.literal('passkey').optional(),
  /** Whether a vote may come from a chat message. */
  chat: z.literal(true).optional(),
  /** Who else can fill any seat, with a vote cast this long after the asking or later. */
  escalate: z.object({ afterMs: z.int().positive(), to: z.array(Name).min(1) }).optional(),
  remember: RememberTerms.optional(),
  /** Who can stand for every seat in an emergency, and how long the skipped seats then have to review it. */
  emergency: z.object({ roles: z.array(Name).min(1), reviewWithinMs: z.int().positive() }).optional(),
});
export type Ask = z.infer<typeof Ask>;

export const MatchedRule = z.object({ id: z.string(), verdict: Verdict, reason: z.string() });
export type MatchedRule = z.infer<typeof MatchedRule>;

/** Stands for the review that no rule asked for. */
export const defaultRuleId = 'default';

/** What a rule about history demands if it trips. `ref` names it within the whole policy. */
const HistoryDemand = z.object({
  ref: z.string(),
  verdict: Verdict,
  ask: Ask.nullable(),
  /** The verdict of a rule that is only observed. What it demands is then `allow`. */
  observed: Verdict.optional(),
});

/** A count of millionths, so that sums are exact. */
const Millionths = z.string().regex(/^\d+$/);

export const HistoryRule = HistoryDemand.extend({
  ...MatchedRule.shape,
  expiresInMs: z.int().positive().nullable(),
  /** Whether it stands in the file before the rule that gave the verdict's reason. */
  precedes: z.boolean(),
  test: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('firstSeen'), key: Hash }),
    MarksTest,
    z.object({
      kind: z.literal('over'),
      key: Hash,
      amount: Millionths,
      max: Millionths,
      windowMs: z.int().positive(),
    }),
  ]),
});
export type HistoryRule = z.infer<typeof HistoryRule>;

export const BlockCode = z.enum([
  'policy_rule',
  'unknown_tool',
  'invalid_args',
  'condition_error',
  'facts_unavailable',
  'on_behalf_of_required',
  'owner_required',
  'recently_rejected',
]);
export type BlockCode = z.infer<typeof BlockCode>;

/** What policy would have said of a call, had all of it been enforced. */
export const Observed = z.object({
  verdict: Verdict,
  rules: z.array(MatchedRule),
  reason: z.string(),
  code: BlockCode.exclude(['policy_rule']).optional().describe('Set for a block that no rule asked for.'),
});
export type Observed = z.infer<typeof Observed>;

/** Where a policy says `mode: observe`. A tool goes by its key, and a rule by `KEY#ID`, or `#ID` if it is the file's own. */
export const Observing = z.object({
  file: z.boolean(),
  tools: z.array(z.string()),
  rules: z.array(z.string()),
  except: z.array(z.string()).describe('The tools and rules that are enforced all the same.'),
});
export type Observing = z.infer<typeof Observing>;

export const RunTerms = z.object({
  /** The approval service runs only the built-in tool that changes a principal. */
  by: z.enum(['executor', 'agent', 'approval']),
  /** How long a seal is good for. */
  withinMs: z.int().positive(),
  /** How long one attempt may take. For an agent, how long it has to report the result. */
  timeoutMs: z.int().positive(),
  /** For how long the tool remembers an idempotency key. Null if it must be sent only once. */
  idempotentMs: z.int().positive().nullable(),
  /** Of what an agent reports, only the hash is stored. */
  keepResult: z.literal('hash').optional(),
});
export type RunTerms = z.infer<typeof RunTerms>;

const Paths = z.array(z.string());

/** One thing that a call does, as reviewers see it: a simple command, a file tool's access or an SQL statement. */
export const CallPart = z.object({
  text: z.string(),
  lists: Paths,
  reads: Paths,
  finds: Paths.optional().describe('The secrets, and places outside, that its wildcards and searches reach.'),
  writes: Paths,
  deletes: Paths,
  runs: z.boolean().describe('Whether it runs code that is not in the command.'),
  network: z.boolean(),
  remote: z.enum(['reads', 'changes', 'unknown']).optional().describe('What it does over the network.'),
  target: z.string().optional().describe('The host, cluster, profile or repository that it reaches.'),
  secret: z.boolean().optional().describe('Whether it may print a secret that is no named file.'),
  discards: z.boolean().describe('Whether it can throw away work in git.'),
  destroys: z.boolean().optional().describe('Whether its words say that it pushes, deploys or destroys.'),
  kind: z.string().optional().describe('Its program, and the words that choose what that does.'),
  sql: z
    .object({
      name: z.string().describe('The kind of statement, such as `select` or `delete`.'),
      tablesRead: Paths,
      tablesWritten: Paths,
      columnsRead: Paths,
      columnsWritten: Paths,
      functions: Paths,
      lacksWhere: z.boolean().describe('Whether it changes rows, and nothing about a row decides which.'),
    })
    .optional()
    .describe('What it does, if it is SQL.'),
  doubt: z.string().nullable().describe('Why it is unknown, if it is.'),
  rules: z.array(z.string()).describe('The rules that warn, ask or block because of this part.'),
});
export type CallPart = z.infer<typeof CallPart>;

export const RowsMax = z.union([z.int().nonnegative(), z.literal('any')]);
export type RowsMax = z.infer<typeof RowsMax>;

/** The part of an evaluation that carries authority, and so goes into its statement. */
export const EvaluationClaims = z.object({
  payloadHash: Hash,
  verdict: Verdict,
  policyVersion: Hash,
  /** Null for an unknown tool. */
  toolHash: Hash.nullable(),
  /** SHA-256 of the payload's salt followed by the facts as RFC 8785 JSON. */
  factsHash: Hash,
  /**
   * The `factsHash` of the reading on which a person's approval may rest: the one that reviewers saw, unless a fact has
   * moved since, and otherwise this one. Earlier releases did not compare readings.
   */
  standsFor: Hash.optional(),
  /** Empty unless the verdict is `ask`. */
  asks: z.array(Ask),
  /** The payload's, so that the verifier can hold it against the agent's record. */
  owner: Name.optional(),
  /** The `personTag` of each person who may not approve. */
  barred: z.array(z.string()),
  /** Rules that only the approval service can settle. Each can make the verdict stricter, never milder. */
  history: z.array(HistoryDemand).default([]),
  /** What was not enforced. It carries no authority: `verdict` and `asks` are all that holds. */
  observed: Observed.pick({ verdict: true }).optional(),
  isRead: z.literal(true).optional().describe("Set if the tool's `readsWhen` makes this call a read."),
  rowsMax: RowsMax.optional().describe('The most rows that SQL may change. Without it, SQL runs read-only.'),
  /** On an earlier release's direct verdict, which has an entry of its own. */
  direct: z.literal(true).optional(),
  /** On a direct verdict that may serve as the recheck too, since it is dated before its facts were read. */
  fresh: z.literal(true).optional(),
  /** On a direct verdict that has tests, which the body of its revision carries. See `hashTests`. */
  testsHash: Hash.optional(),
  /** On a recheck of the facts that the approval service supplied. It is good only for repeating an attempt. */
  repeat: z.literal(true).optional(),
});
export type EvaluationClaims = z.infer<typeof EvaluationClaims>;

/** What policy makes of one payload at one moment. */
export const Evaluation = EvaluationClaims.omit({
  direct: true,
  fresh: true,
  testsHash: true,
  repeat: true,
}).extend({
  /** Set when the verdict is `block`. */
  code: BlockCode.nullable(),
  reason: z.string(),
  rules: z.array(MatchedRule),
  observed: Observed.optional().describe(
    'What policy would have said had it all been enforced. Set if the tool, or a rule that applied, is only observed.',
  ),
  mode: z.literal('observe').optional().describe('Set if the tool and all its rules are only observed.'),
  facts: JsonObjectSchema,
  moved: z.array(Moved).optional().describe('The facts that are no longer as reviewers saw them.'),
  summary: z.string(),
  /** SHA-256 of the tenant and the value of the tool's `resource`. */
  resource: Hash.nullable(),
  /** Whether the edit that made this action also counts as its editor's vote. */
  editorMayApprove: z.boolean(),
  /** Whether the call, if it runs unreviewed, is put up for a look afterwards. */
  spotCheck: z.boolean(),
  irreversible: z.string().nullable(),
  undoable: z.boolean(),
  history: z.array(HistoryRule),
  /** Read it as `firstSeen`. Logs, and replicas of an earlier release, have it under this name. */
  marks: z
    .array(Hash)
    .describe(
      "The `firstSeen` keys that count as seen once the call has run. A run's marks are in `marking`.",
    ),
  marking: Marking.optional().describe("The call's run and the marks that it leaves, if the policy has any."),
  /** What makes a later call identical to this one, and for how long a rejection of this one answers it. */
  repeats: z.object({ key: Hash, withinMs: z.int().positive() }).nullable(),
  eraseAfterMs: z.int().positive().nullable(),
  /** How long reviewers have. Set when the verdict is `ask`. */
  expiresInMs: z.int().positive().nullable(),
  /** Null when the verdict is `block`. */
  run: RunTerms.nullable(),
  evaluatedAt: Time.optional().describe("The value of the policy's `now`."),
  analysis: z
    .object({ parts: z.array(CallPart), omitted: z.int().describe('How many further parts there are.') })
    .optional()
    .describe('What the call does, if its tool has `parts` and it was not simply allowed.'),
  faults: z.array(z.string()).optional().describe('The expressions that gave an error, without any value.'),
  rememberable: z.array(Offer).optional().describe('What an approval with `remember` would cover.'),
  withheld: z
    .literal(true)
    .optional()
    .describe('The call is blocked and its content is not kept, so that no longer matches `payloadHash`.'),
});
export type Evaluation = z.infer<typeof Evaluation>;

/** From the most harmless. */
export const Risk = z.enum(['read', 'draft', 'write']);
export type Risk = z.infer<typeof Risk>;

/** What an MCP client gets for a call whose answer it has had: a new call, or that answer again. */
export const Repeats = z.enum(['fresh', 'stored']);
export type Repeats = z.infer<typeof Repeats>;

export * from './material.ts';

/** What agents and frontends may know of a tool. */
export const ToolInfo = z.object({
  name: z.string(),
  description: z.string().nullable(),
  risk: Risk,
  args: JsonObjectSchema.nullable().describe('A JSON Schema.'),
  runBy: RunTerms.shape.by,
  server: z.string().nullable().describe("Set for an MCP server's tool, whose result is a CallToolResult."),
  material: Material.optional().describe("Set if it reads an MCP server's resource or prompt."),
  repeats: Repeats.optional(),
  leavesMarks: z.literal(true).optional().describe('Set if its calls can leave marks on their run.'),
  withholds: z.literal(true).optional().describe('Set if a rule can keep its calls from being stored.'),
});
export type ToolInfo = z.infer<typeof ToolInfo>;
