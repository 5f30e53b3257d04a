import { z } from 'zod';
import { defaultTenant, Name } from './names.ts';
import { Passkey } from './passkey.ts';

/** One person in the file that SECONDKEY_REVIEWERS names. */
export const Pin = z.strictObject({
  id: Name,
  tenant: Name.default(defaultTenant),
  roles: z.array(Name),
  passkeys: z.array(z.strictObject(Passkey.shape)),
});
export type Pin = z.infer<typeof Pin>;
