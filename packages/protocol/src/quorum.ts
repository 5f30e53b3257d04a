import { z } from 'zod';
import { Name, Time } from './names.ts';
import { Use } from './remembered.ts';

/** A seat that an emergency vote stands for. */
export const Skip = z.object({ rule: z.string(), roles: z.array(Name) });
export type Skip = z.infer<typeof Skip>;

export const Voter = z.object({
  id: Name,
  roles: z.array(Name),
  /** The revision of the person's principal that gave them those roles. */
  standing: z.int().positive(),
  at: Time,
  /** The id of the passkey with which they voted. */
  passkey: z.string().optional(),
  /** The chat that the vote came from. */
  via: Name.optional(),
  /** How long the action had been pending, where a rule escalates. */
  waitedMs: z.int().nonnegative().optional(),
  /** Set if the vote was cast on an earlier action. */
  remembered: Use.optional(),
  /** Set if the vote stands for seats that nobody else had filled. */
  emergency: z.literal(true).optional(),
  /** Those seats. The second release did not name them. */
  skips: z.array(Skip).optional(),
});
export type Voter = z.infer<typeof Voter>;

export const Seat = z.object({
  rule: z.string(),
  roles: z.array(Name),
  filledBy: Name.nullable(),
  skipped: z.literal(true).optional().describe('Set if only an emergency approval fills it.'),
});
export type Seat = z.infer<typeof Seat>;
