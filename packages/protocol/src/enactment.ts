import { z } from 'zod';
import { Observing } from './evaluation.ts';
import { Hash, Time } from './names.ts';

/** The subject of every enactment, and the Kafka key of every version, which keeps them in order. */
export const policySubject = 'policy';

/** A version of the policy came into force. */
export const Enactment = z.object({
  version: Hash,
  since: Time.describe('When the policy service took it up.'),
  observing: Observing.optional().describe('What it does not enforce.'),
  switchedOff: Observing.omit({ except: true })
    .optional()
    .describe('What it does not enforce, and the version before did not observe.'),
});
export type Enactment = z.infer<typeof Enactment>;

export const PolicyChange = Enactment.extend({
  entry: z.int().describe('Its place in the log.'),
  previous: Hash.nullable(),
  diff: z
    .string()
    .nullable()
    .describe('A unified diff of the file and its lock file. Null while the log lacks either version.'),
});
export type PolicyChange = z.infer<typeof PolicyChange>;

export const PolicyHistoryQuery = z.strictObject({
  cursor: z.string().regex(/^\d*$/).optional(),
  limit: z.coerce.number().int().min(1).max(100).default(20),
});

/** The latest first. */
export const PolicyHistory = z.object({ items: z.array(PolicyChange), nextCursor: z.string().nullable() });
export type PolicyHistory = z.infer<typeof PolicyHistory>;

export function describeSwitchedOff({ file, tools, rules }: NonNullable<Enactment['switchedOff']>): string {
  const named = [...tools.map((tool) => `the tool ${tool}`), ...rules.map((rule) => `the rule ${rule}`)];
  return file ? 'the whole policy' : named.join(', ');
}
