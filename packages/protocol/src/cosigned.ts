import { z } from 'zod';
import { Hash, Time } from './names.ts';

/** What witnesses have signed, for a proof or for a log of some size. */
export const Cosigned = z.strictObject({
  checkpoint: z
    .string()
    .max(65_536)
    .nullable()
    .describe('The latest checkpoint that a quorum has cosigned, as a signed note.'),
  consistency: z
    .array(Hash)
    .max(63)
    .describe(
      "The RFC 6962 consistency proof between the checkpoint's tree and that of the anchor or the log.",
    ),
  shortfall: z
    .strictObject({ cause: z.string(), isFork: z.boolean() })
    .optional()
    .describe("Why no quorum cosigned when this was made. It is the audit service's word."),
});
export type Cosigned = z.infer<typeof Cosigned>;

/** Witnesses that hold another history than the log's, each with the time at which it first said so. */
export const Forks = z.array(z.object({ witness: z.string(), cause: z.string(), since: Time }));
export type Forks = z.infer<typeof Forks>;
