import { z } from 'zod';
import { Action } from './action.ts';
import { ActionId, Name, Time } from './names.ts';
import { Seat, Voter } from './quorum.ts';

/** An emergency approval, and the review that it leaves owing. It holds nobody's words. */
export const Emergency = z.object({
  action: ActionId,
  tenant: Name,
  by: Name,
  owner: Name.optional().describe("The agent's owner, who can review it only in their own seat."),
  at: Time,
  dueAt: Time,
  revision: z.int().positive(),
  status: z.enum(['open', 'overdue', 'reviewed']),
  seats: z
    .array(Seat.omit({ skipped: true }))
    .describe('The seats that were skipped, each filled by its reviewer once it has one.'),
  voters: z.array(Name).describe('Those who had approved the call, and so cannot review it.'),
  reviews: z.array(
    Voter.pick({ id: true, roles: true, standing: true, at: true }).extend({ flagged: z.boolean() }),
  ),
});
export type Emergency = z.infer<typeof Emergency>;

/** An emergency as a person is shown it, with the words that an erasure of its action takes away. */
export const ShownEmergency = Emergency.extend({
  call: Action.pick({ agent: true, tool: true, summary: true, status: true }),
  reason: z.string().nullable().describe('Why it could not wait, as its voter wrote.'),
  reviews: z.array(Emergency.shape.reviews.element.extend({ comment: z.string().nullable() })),
  mayReview: z.boolean().describe("Whether it would take the caller's review."),
});
export type ShownEmergency = z.infer<typeof ShownEmergency>;

export const isFlagged = ({ reviews }: Emergency) => reviews.some(({ flagged }) => flagged);

/** What made a revision of an emergency. */
export const EmergencyEvent = z.enum(['declared', 'overdue', 'acknowledged', 'flagged']);
export type EmergencyEvent = z.infer<typeof EmergencyEvent>;

/** Its status, and who has flagged it. */
export function describeEmergency({ status, reviews }: Emergency): string {
  const flaggers = reviews.flatMap(({ id, flagged }) => (flagged ? id : []));
  return flaggers.length > 0 ? `${status}, FLAGGED by ${flaggers.join(' and ')}` : status;
}
