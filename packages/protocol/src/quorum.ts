import { z } from 'zod';
import { Name, Time } from './names.ts';
import { Use } from './remembered.ts';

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
  /** Set if the vote stands for the seats that nobody else has filled. */
  emergency: z.literal(true).optional(),
});
export type Voter = z.infer<typeof Voter>;

export const Seat = z.object({
  rule: z.string(),
  roles: z.array(Name),
  filledBy: Name.nullable(),
  skipped: z.literal(true).optional().describe('Set if only an emergency approval fills it.'),
});
export type Seat = z.infer<typeof Seat>;
