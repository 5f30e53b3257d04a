import { ConfigError, type Env, readConfig } from '@secondkey/config';
import { defaultTenant, Hash, Name } from '@secondkey/protocol';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { addPrincipal } from './principals.rules.ts';
import { accountKey, isAdmin } from '../core/state.rules.ts';
import { setTwoAdmins } from './two-admins.rules.ts';

const Config = z.object({
  SECONDKEY_ADMIN_TOKEN_HASH: Hash.optional(),
  SECONDKEY_ADMINS: z
    .string()
    .transform((list) => list.split(/[\s,]+/).flatMap((item) => (item ? [item.split('=')] : [])))
    .pipe(z.array(z.tuple([Name, Hash], 'expected NAME=HASH, as secondkey principals new-admin prints')))
    .default([]),
  SECONDKEY_TWO_ADMINS: z.stringbool().default(false),
});

export const readAdmins = (env: Env) => readConfig(Config, env);

/** Adds the admins whom the configuration names. Each is a repeat on every start but the first, so a rotated token stays rotated. */
export async function appointAdmins(
  { commit, reads, context }: Parts,
  { SECONDKEY_ADMIN_TOKEN_HASH: first, SECONDKEY_ADMINS, SECONDKEY_TWO_ADMINS }: z.infer<typeof Config>,
): Promise<void> {
  const named: [string, string][] = first ? [['admin', first], ...SECONDKEY_ADMINS] : SECONDKEY_ADMINS;
  for (const [id, tokenHash] of named) {
    const holder = (await reads.accountByToken(tokenHash))?.principal;
    if (holder && accountKey(holder.tenant, holder.id) !== accountKey(defaultTenant, id))
      throw new ConfigError(`${id} and ${holder.id} have the same token hash. Each admin needs their own.`);
    const roles = ['admin', 'auditor'];
    await commit(
      addPrincipal(null, { id, tenant: defaultTenant, kind: 'person', roles, keys: [] }, tokenHash),
    );
  }
  if (await commit(setTwoAdmins(SECONDKEY_TWO_ADMINS)))
    context.log.warn(
      `SECONDKEY_TWO_ADMINS has been switched ${SECONDKEY_TWO_ADMINS ? 'on' : 'off: one admin can give any power'}`,
    );
  if (!SECONDKEY_TWO_ADMINS) return;
  const { items, more } = await reads.principals(defaultTenant, '', 1000);
  if (!more && items.filter((each) => isAdmin(each) && !each.disabled).length < 2)
    context.log.warn(
      'SECONDKEY_TWO_ADMINS is set, and there are not two admins. Name another in SECONDKEY_ADMINS',
    );
}
