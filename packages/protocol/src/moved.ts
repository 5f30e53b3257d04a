import { z } from 'zod';

/** A value that policy names, and that is no longer what reviewers saw. A long value is cut, and given as text. */
export const Moved = z.object({
  fact: z.string().describe('Its path among the facts, such as plan.rows.'),
  seen: z.unknown().optional().describe('Absent if there was no such value.'),
  now: z.unknown().optional().describe('Absent if there is no such value.'),
});
export type Moved = z.infer<typeof Moved>;

const show = (value: unknown) => (value === undefined ? 'nothing' : JSON.stringify(value));

export const describeMove = ({ fact, seen, now }: Moved) => `${fact} from ${show(seen)} to ${show(now)}`;
