import { z } from 'zod';
import { Cosigned } from './cosigned.ts';
import { ActionId, Hash } from './names.ts';

/** One action's entries, each with its way up to an anchor. */
export const Proof = z.strictObject({
  format: z.literal('secondkey.proof.v1'),
  action: ActionId,
  anchor: z.string().describe('The signed checkpoint, as it is in the bucket.'),
  entries: z.array(
    z.strictObject({ entry: z.string(), body: z.string().nullable(), inclusion: z.array(Hash) }),
  ),
  cosigned: Cosigned.optional(),
  signature: z.string().describe("The audit key's JWS over all the rest, so that nothing can be taken out."),
});
export type Proof = z.infer<typeof Proof>;
