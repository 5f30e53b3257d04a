import { conform, type Place } from '@secondkey/config/files';
import {
  defaultRuleId,
  Duration,
  JsonObjectSchema,
  Name,
  Repeats,
  Risk,
  ToolName,
  Verdict,
} from '@secondkey/protocol';
import { ProgramTable } from '@secondkey/shell';
import { z } from 'zod';
import { DatabaseEntry } from './databases.ts';
import { BodyEntry, CredentialsEntry, EndpointEntry, HttpEntry } from './http/format.ts';
import { PostgresEntry } from './postgres.ts';
import { PreviewEntry } from './preview.ts';
import { Expression, FollowingTime, Identifier, Placeholders, QuotedText, Text, Timeout } from './scalars.ts';

const seatsMax = 16;
const marksMax = 32;
const reasonLengthMax = 1000;
const rememberMsMax = 90 * 86_400_000;

const Seat = z.union(
  [Name.transform((role) => [role]), z.array(Name).min(1, 'a seat needs a role')],
  'expected a role, or a list of roles',
);
export const Reviewers = z
  .array(Seat, 'expected a list of seats, such as [support]')
  .min(1, 'needs at least one seat')
  .max(seatsMax, `has more than ${seatsMax} seats`);

const MarkName = Identifier.max(64);
const MarkValues = z
  .record(
    MarkName,
    z.union([Expression, z.literal(true)], 'expected true, or a CEL expression'),
    'expected a map of marks to expressions',
  )
  .refine((marks) => Object.keys(marks).length > 0, 'names no mark')
  .refine((marks) => Object.keys(marks).length <= marksMax, `names more than ${marksMax} marks`);

const Mode = z
  .enum(['enforce', 'observe'])
  .optional()
  .describe(
    'With observe, calls are judged and nothing is enforced. A rule outranks its tool, and a tool the file',
  );

const RuleEntry = z.strictObject({
  id: Name.refine((id) => id !== defaultRuleId, 'is reserved for the review that no rule asked for'),
  when: Expression.optional().describe('A CEL condition. Without one, the rule always matches'),
  verdict: Verdict.describe('The strictest verdict of the matching rules wins'),
  reason: Text.max(reasonLengthMax).describe('Shown to the agent and to reviewers'),
  mode: Mode,
  withhold: z
    .boolean()
    .optional()
    .describe("With block: keep the call's tool and paths, and none of its other content"),
  reviewers: Reviewers.optional().describe(
    'One seat for each item: a role, or a list of roles of which any will do. agent.owner is the owner',
  ),
  expiresIn: Duration.optional().describe('How long reviewers have, such as 24h'),
  stepUp: z.literal('passkey', 'expected passkey').optional(),
  chat: z.boolean().optional(),
  escalate: z.strictObject({ after: Duration, to: Seat }).optional(),
  emergency: z
    .strictObject({ roles: Seat, reviewWithin: Duration.prefault('24h') })
    .optional()
    .describe('Lets one holder of these roles stand for every seat. The skipped seats then owe a review'),
  remember: z
    .strictObject({
      for: Duration.refine((ms) => ms <= rememberMsMax, 'may be at most 90d'),
      by: Expression.optional().describe('Later calls must have the same value, such as context.runId'),
      each: Expression.optional().describe(
        'A list of strings that are remembered one by one. A call is covered only if all of its own are',
      ),
      max: z
        .int('expected a whole number')
        .positive()
        .optional()
        .describe('How many later calls it may cover'),
    })
    .optional()
    .describe("Lets one approval stand for the same agent's later calls that match this rule"),
  after: z
    .array(MarkName, 'expected a list of marks, such as [untrusted]')
    .min(1, 'names no mark')
    .optional()
    .describe('Matches once the run has all of these marks'),
  without: MarkValues.optional().describe('Matches unless the run has each mark with each of these values'),
  firstSeen: Expression.optional().describe('Matches if no call that ran had this value'),
  over: z
    .strictObject({
      sum: Expression.optional(),
      by: Expression.optional(),
      max: z.number().min(0),
      window: Duration,
    })
    .optional(),
  countsAs: z
    .string()
    .regex(/^([\w.:/*-]{0,128}#)?[^\s#]{1,128}$/, 'expected an earlier id, or ENTRY#ID')
    .optional()
    .describe('With over: the earlier id whose count this rule keeps, or ENTRY#ID if it has moved'),
});
export type RuleEntry = z.infer<typeof RuleEntry>;

const ServerEntry = EndpointEntry.pick({ url: true, headers: true, credentials: true })
  .partial()
  .extend({
    command: Text.optional(),
    args: z.array(QuotedText).optional(),
    env: z.record(z.string().regex(/^\w+$/, 'is no variable name'), QuotedText).optional(),
    timeout: Timeout.optional(),
  });
export type ServerEntry = z.infer<typeof ServerEntry>;

const ServerName = z
  .string()
  .regex(/^[A-Za-z\d]+([-_][A-Za-z\d]+)*$/, 'use letters and digits, with single - or _ between');

const NameOrPattern = z
  .string()
  .regex(/^[\w.:/*-]{1,128}$/, 'use up to 128 letters, digits and _.:/-, and * for any text');

const HttpFactEntry = EndpointEntry.extend({
  method: z.enum(['GET', 'POST']).optional().describe('A POST must change nothing, as it is sent often'),
  ...BodyEntry.shape,
  pick: z.array(Text).min(1).optional().describe('The top-level fields to keep'),
  firstPage: z.boolean().optional().describe('Whether the rules need only the first page of a longer answer'),
  with: Placeholders.optional().describe(
    "Values for the URL's placeholders, from args, context, item and the tool's other facts",
  ),
  each: Expression.optional().describe('A list. One answer is fetched for each item'),
});
export type HttpFactEntry = z.infer<typeof HttpFactEntry>;

const FactEntry = z.union([HttpFactEntry, PreviewEntry], 'expected a url, or a database and a preview');
export type FactEntry = z.infer<typeof FactEntry>;

const RememberRejection = z.union(
  [z.literal('never'), Duration],
  'expected a duration such as 10m, or never',
);

const ToolCall = z.strictObject({ tool: ToolName, args: z.record(z.string(), Expression).default({}) });
export type ToolCall = z.infer<typeof ToolCall>;

const CheckEntry = ToolCall.extend({
  foundWhen: Expression.describe("A condition on the read's result: the call took effect"),
  within: FollowingTime.optional().describe('How long to keep looking'),
});
export type CheckEntry = z.infer<typeof CheckEntry>;

const ToolEntry = z.strictObject({
  description: z.string().optional(),
  risk: Risk.optional().describe('Without a rule, read allows, draft warns and write asks'),
  mode: Mode,
  readsWhen: Expression.optional().describe('A condition under which a call counts as risk: read'),
  args: JsonObjectSchema.optional().describe('A JSON Schema for the arguments'),
  summary: Text.optional().describe(
    'The line that reviewers see. {name} is an argument, and {facts.name.field} a fact',
  ),
  resource: Expression.optional().describe('Calls with the same value run one at a time'),
  editorMayApprove: Expression.optional().describe('When those who edited a call may approve it'),
  mayChange: Expression.optional().describe(
    'A condition on seen and facts under which an approval still stands once these facts have changed',
  ),
  facts: z.record(Identifier, FactEntry).default({}),
  parts: Expression.optional().describe(
    'What a call does, such as shell(args.command). Rules read it as parts',
  ),
  run: z
    .union(
      [z.literal('agent'), z.strictObject({ http: HttpEntry }), z.strictObject({ postgres: PostgresEntry })],
      'expected agent, http: with a URL, or postgres: with a database',
    )
    .optional(),
  marks: MarkValues.optional().describe(
    'What a call leaves on its run: true, a string or a list of strings, from args, context, parts or result',
  ),
  irreversible: Text.max(reasonLengthMax).optional(),
  sample: z.number('expected a share from 0 to 1, such as 0.05').min(0).max(1).optional(),
  requireOnBehalfOf: z.boolean().optional(),
  rememberRejection: RememberRejection.optional(),
  eraseAfter: Duration.optional(),
  undo: ToolCall.optional(),
  check: CheckEntry.optional().describe('A read that finds out whether a call took effect'),
  failedWhen: Expression.optional().describe(
    "For an MCP server's tool: a condition on response under which an error means no effect",
  ),
  repeats: Repeats.optional().describe('What an MCP client gets when it makes the same call again'),
  runWithin: Duration.optional().describe('How long an approval is good for'),
  reportWithin: Duration.optional(),
  keepResult: z
    .enum(['whole', 'hash'])
    .optional()
    .describe('With hash, what the agent reports is not stored'),
  rules: z.array(RuleEntry).default([]),
});
export type ToolEntry = z.infer<typeof ToolEntry>;

export const PolicyEntry = z.strictObject({
  version: z.literal(1, 'expected the number 1, the only version of this format'),
  mode: Mode,
  credentials: z.record(Name, CredentialsEntry).default({}).describe('Ways to sign in to HTTP APIs, by name'),
  databases: z.record(Name, DatabaseEntry).default({}).describe('Postgres databases, by name'),
  servers: z.record(ServerName, ServerEntry).default({}),
  tools: z
    .record(NameOrPattern, ToolEntry)
    .describe('By name, or by a pattern with *. Any other tool is blocked'),
  rules: z.array(RuleEntry).default([]),
  constants: z
    .record(Identifier, z.unknown())
    .default({})
    .describe('Values that expressions read as constants.NAME'),
  programs: ProgramTable.default({}).describe('What programs do, beyond the built-in table'),
  sqlFunctions: z
    .array(Text, 'expected a list of names, such as [similarity, app.total]')
    .default([])
    .describe('The functions and types that sql() trusts, beyond the built-in ones'),
  defaults: z
    .strictObject({
      reviewers: Reviewers.optional(),
      expiresIn: Duration.optional(),
      rememberRejection: RememberRejection.optional(),
      eraseAfter: Duration.optional(),
    })
    .default({}),
});
export type PolicyEntry = z.infer<typeof PolicyEntry>;

/** Checks the file's keys and the form of their values. What the values mean is checked as they are compiled. */
export function checkFormat(value: unknown, place: Place): PolicyEntry {
  if (!JsonObjectSchema.safeParse(value).success) {
    throw place.error('expected a policy, with the keys version and tools');
  }
  return conform(PolicyEntry, value, place);
}
