import { conform, type Place } from '@secondkey/config/files';
import {
  defaultRuleId,
  Duration,
  JsonObjectSchema,
  Name,
  Risk,
  ToolName,
  Verdict,
} from '@secondkey/protocol';
import { ProgramTable } from '@secondkey/shell';
import { z } from 'zod';

const seatsMax = 16;
const reasonLengthMax = 1000;
const timeoutMsMax = 3_600_000;
const rememberMsMax = 90 * 86_400_000;

const Text = z.string().trim().min(1, 'is empty');
const Expression = z.string('expected a CEL expression, as text').trim().min(1, 'is empty');

const Seat = z.union(
  [Name.transform((role) => [role]), z.array(Name).min(1, 'a seat needs a role')],
  'expected a role, or a list of roles',
);
export const Reviewers = z
  .array(Seat, 'expected a list of seats, such as [support]')
  .min(1, 'needs at least one seat')
  .max(seatsMax, `has more than ${seatsMax} seats`);

const RuleEntry = z.strictObject({
  id: Name.refine((id) => id !== defaultRuleId, 'is reserved for the review that no rule asked for'),
  when: Expression.optional().describe('A CEL condition. Without one, the rule always matches'),
  verdict: Verdict.describe('The strictest verdict of the matching rules wins'),
  reason: Text.max(reasonLengthMax).describe('Shown to the agent and to reviewers'),
  reviewers: Reviewers.optional().describe(
    'One seat for each item: a role, or a list of roles of which any will do',
  ),
  expiresIn: Duration.optional().describe('How long reviewers have, such as 24h'),
  stepUp: z.literal('passkey', 'expected passkey').optional(),
  chat: z.boolean().optional(),
  escalate: z.strictObject({ after: Duration, to: Seat }).optional(),
  remember: z
    .strictObject({
      for: Duration.refine((ms) => ms <= rememberMsMax, 'may be at most 90d'),
      by: Expression.optional().describe('Later calls must have the same value, such as context.runId'),
      max: z
        .int('expected a whole number')
        .positive()
        .optional()
        .describe('How many later calls it may cover'),
    })
    .optional()
    .describe("Lets one approval stand for the same agent's later calls that match this rule"),
  firstSeen: Expression.optional().describe('Matches if no call that ran had this value'),
  over: z
    .strictObject({
      sum: Expression.optional(),
      by: Expression.optional(),
      max: z.number().min(0),
      window: Duration,
    })
    .optional(),
});
export type RuleEntry = z.infer<typeof RuleEntry>;

const EndpointEntry = z.strictObject({
  url: Text,
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is no header name'),
      z.string('expected text in quotes'),
    )
    .optional(),
});
export type EndpointEntry = z.infer<typeof EndpointEntry>;

const Timeout = Duration.refine((ms) => ms <= timeoutMsMax, 'may be at most 1h');

const HttpEntry = EndpointEntry.extend({
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
  timeout: Timeout.optional(),
  idempotent: Duration.optional().describe('For how long the tool remembers an Idempotency-Key'),
  encoding: z.enum(['json', 'form']).optional(),
  body: z
    .record(z.string(), z.unknown(), 'expected a map of names to expressions')
    .optional()
    .describe('An expression for each field. One whose name ends in ? is left out if its argument is absent'),
  failedWhen: Expression.optional().describe('A condition on response that makes a 2xx answer a failure'),
});
export type HttpEntry = z.infer<typeof HttpEntry>;

const ServerEntry = EndpointEntry.partial().extend({
  command: Text.optional(),
  args: z.array(z.string('expected text in quotes')).optional(),
  env: z
    .record(z.string().regex(/^\w+$/, 'is no variable name'), z.string('expected text in quotes'))
    .optional(),
  timeout: Timeout.optional(),
});
export type ServerEntry = z.infer<typeof ServerEntry>;

const ServerName = z
  .string()
  .regex(/^[A-Za-z\d]+([-_][A-Za-z\d]+)*$/, 'use letters and digits, with single - or _ between');

const NameOrPattern = z
  .string()
  .regex(/^[\w.:/*-]{1,128}$/, 'use up to 128 letters, digits and _.:/-, and * for any text');

const FactName = z.string().regex(/^[A-Za-z]\w*$/, 'use letters, digits and _, starting with a letter');

const FactEntry = EndpointEntry.extend({
  pick: z.array(Text).min(1).optional().describe('The top-level fields to keep'),
  with: z
    .record(FactName, Expression, 'expected a map of placeholders to expressions')
    .optional()
    .describe("Values for the URL's placeholders, from args, context, item and the tool's other facts"),
  each: Expression.optional().describe('A list. One answer is fetched for each item'),
});
export type FactEntry = z.infer<typeof FactEntry>;

const RememberRejection = z.union(
  [z.literal('never'), Duration],
  'expected a duration such as 10m, or never',
);

const ToolEntry = z.strictObject({
  description: z.string().optional(),
  risk: Risk.optional().describe('Without a rule, read allows, draft warns and write asks'),
  args: JsonObjectSchema.optional().describe('A JSON Schema for the arguments'),
  summary: Text.optional().describe('The line that reviewers see. {name} is an argument'),
  resource: Expression.optional().describe('Calls with the same value run one at a time'),
  editorMayApprove: Expression.optional().describe('When those who edited a call may approve it'),
  facts: z.record(FactName, FactEntry).default({}),
  parts: Expression.optional().describe(
    'What a call does, such as shell(args.command). Rules read it as parts',
  ),
  run: z
    .union([z.literal('agent'), z.strictObject({ http: HttpEntry })], 'expected agent, or http: with a URL')
    .optional(),
  irreversible: Text.max(reasonLengthMax).optional(),
  sample: z.number('expected a share from 0 to 1, such as 0.05').min(0).max(1).optional(),
  requireOnBehalfOf: z.boolean().optional(),
  rememberRejection: RememberRejection.optional(),
  eraseAfter: Duration.optional(),
  undo: z.strictObject({ tool: ToolName, args: z.record(z.string(), Expression).default({}) }).optional(),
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
  servers: z.record(ServerName, ServerEntry).default({}),
  tools: z
    .record(NameOrPattern, ToolEntry)
    .describe('By name, or by a pattern with *. Any other tool is blocked'),
  rules: z.array(RuleEntry).default([]),
  constants: z
    .record(FactName, z.unknown())
    .default({})
    .describe('Values that expressions read as constants.NAME'),
  programs: ProgramTable.default({}).describe('What programs do, beyond the built-in table'),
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
