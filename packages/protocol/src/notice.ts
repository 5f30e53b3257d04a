import { z } from 'zod';
import { Name } from './names.ts';

/** How one delivery ended. What the notice said is in no record. */
export const NoticeClaims = z.object({
  delivery: Name,
  route: Name,
  channel: Name,
  event: Name,
  outcome: z.enum(['sent', 'gave_up']),
  attempts: z.int().nonnegative(),
});
export type NoticeClaims = z.infer<typeof NoticeClaims>;

export const NoticeReport = NoticeClaims.extend({
  fault: z.string().nullable().describe('For one that was given up, the code of the last failure.'),
});
