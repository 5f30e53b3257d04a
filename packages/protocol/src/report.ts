import { z } from 'zod';
import { ActionId, Hash, Time } from './names.ts';

const Text = z.string().nullable();
const People = z.string().describe('Ids, with spaces between.').nullable();

/** One action, as the log tells it up to `entry`. Erasure empties what an agent or a person wrote, and the tool. */
export const ReportRow = z.object({
  action: ActionId,
  tenant: z.string(),
  proposedAt: Time,
  agent: z.string(),
  onBehalfOf: Text,
  runId: Text,
  tool: Text,
  summary: Text,
  args: Text.describe('As JSON. Like all text, it is cut at 4,000 characters.'),
  verdict: Text,
  reason: Text,
  approvedBy: People,
  emergencyBy: People,
  coveredBy: People,
  rejectedBy: People,
  editedBy: People,
  closedBy: People.describe('Who cancelled it or resolved its outcome.'),
  decidedAt: Time.nullable().describe('When a person last did one of those.'),
  comment: Text,
  status: z.string(),
  code: Text,
  spotCheck: Text,
  supersedes: Text,
  updatedAt: Time,
  erasedAt: Time.nullable(),
  policyVersion: Hash.nullable(),
  payloadHash: Hash,
  revision: z.int(),
  entry: z.int().describe("That revision's place in the log."),
  observed: Text.default(null).describe('The verdict that was observed and not enforced.'),
  owner: Text.default(null).describe("The agent's owner when the call was proposed."),
  receipt: Text.default(null).describe(
    'What the tool is known to have done. A late one can contradict `status`.',
  ),
  emergencyReview: Text.default(null).describe(
    '`open`, `overdue` or `acknowledged`, or `flagged` from the first flag.',
  ),
  emergencyFlaggedBy: People.default(null),
  emergencyComments: Text.default(null).describe("Each review's comment, after its author."),
});
export type ReportRow = z.infer<typeof ReportRow>;

export const ReportQuery = z.object({
  /** Null for every tenant. */
  tenant: z.string().nullable(),
  /** Bounds on the time of the proposal, or in a feed of the change, in milliseconds. `to` is left out. */
  from: z.number().optional(),
  to: z.number().optional(),
  /** The first entry to read. */
  cursor: z.int().nonnegative().optional(),
  /** A row whenever an action has settled or changes after that, in place of one for each action. */
  feed: z.boolean(),
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export const ReportPage = z.object({
  rows: z.array(ReportRow),
  cursor: z.int().describe('Where the next page starts. A page may be empty before the end.'),
  size: z.int().describe('Of the log. The end has been reached when `cursor` is this.'),
});
export type ReportPage = z.infer<typeof ReportPage>;
