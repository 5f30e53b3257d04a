import { conform, mapAll, parseYaml, type Place, readText } from '@secondkey/config/files';
import { Reviewers } from '@secondkey/policy-file';
import {
  BlockCode,
  Context,
  Duration,
  JsonObjectSchema,
  Name,
  Outcome,
  ToolName,
  Verdict,
} from '@secondkey/protocol';
import { z } from 'zod';

const fileMiBMax = 1;
const earlierCallsMax = 10_000;

const Call = z.strictObject({
  tool: ToolName,
  args: JsonObjectSchema.default({}),
  facts: z
    .union([z.literal('unavailable'), JsonObjectSchema], 'expected facts by name, or unavailable')
    .default({})
    .describe("The tool's facts, by name. null stands for a 404"),
  context: Context.default({}),
  agent: Name.default('agent'),
  owner: Name.optional().describe("The agent's owner. By default it has none"),
  now: z
    .union([z.iso.datetime({ offset: true }), z.iso.date()], 'expected a time such as 2030-01-31T12:00:00Z')
    .optional()
    .describe('The time of the call. By default, the present'),
});
export type Call = z.infer<typeof Call>;

const Earlier = z.strictObject({
  tool: ToolName.optional(),
  args: JsonObjectSchema.optional(),
  facts: JsonObjectSchema.optional(),
  context: Context.optional(),
  agent: Name.optional(),
  owner: Name.optional(),
  result: z.unknown().optional().describe('What the tool answered, for the marks that read it'),
  outcome: Outcome.default('executed').describe(
    'Only a call that executed counts for `without` and `firstSeen`',
  ),
  times: z.int('expected a whole number').min(1).default(1),
  ago: Duration.optional().describe("How long before the case's call, such as 2h"),
});

const Expectation = z.strictObject({
  verdict: Verdict,
  enforced: Verdict.optional().describe('The verdict that holds, once all that is only observed is left out'),
  code: BlockCode.optional(),
  reason: z.string().optional(),
  rules: z.array(Name).optional().describe('The ids of all the rules that match, in any order'),
  reviewers: Reviewers.optional().describe('The seats of all the rules that ask, in any order'),
  moved: z
    .array(z.string())
    .optional()
    .describe('With seen: the values for which an approval would be asked again, such as order.paid'),
  rememberable: z
    .boolean()
    .optional()
    .describe('Whether remembered approvals could cover every rule that asks'),
  remembers: z
    .array(z.string())
    .optional()
    .describe('The strings of `remember.each` that would be offered, in any order'),
});
export type Expectation = z.infer<typeof Expectation>;

const Case = z.strictObject({
  name: z.string().trim().min(1, 'is empty'),
  ...Call.shape,
  seen: JsonObjectSchema.optional().describe(
    'The facts that reviewers saw, where facts are those at the claim',
  ),
  earlier: z
    .array(Earlier)
    .default([])
    .describe("Calls that came first. What one leaves out is the case's own"),
  expect: Expectation,
});
export type Case = z.infer<typeof Case> & { place: Place };

export const TestFile = z.strictObject({
  cases: z.array(Case, 'expected a list of cases').min(1, 'needs at least one case'),
});

export function readCases(file: string): Case[] {
  const { value, place } = parseYaml(readText(file, 'the tests', fileMiBMax), file);
  if (!JsonObjectSchema.safeParse(value).success) throw place.error('expected tests, with the key cases');
  return mapAll(conform(TestFile, value, place).cases, (each, index) => {
    const at = place.at('cases', index);
    if (each.earlier.reduce((sum, { times }) => sum + times, 0) > earlierCallsMax) {
      throw at.at('earlier').error(`holds more than ${earlierCallsMax} calls`);
    }
    return { ...each, place: at };
  });
}
