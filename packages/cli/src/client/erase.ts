import { ActionId } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv } from '../api.ts';
import { CliError } from '../errors.ts';
import { type Format, print } from '../terminal/text.ts';

const Erasure = z.object({ erased: z.array(ActionId), open: z.array(ActionId), more: z.boolean() });

export async function erase(
  action: string | undefined,
  { onBehalfOf, tenant, ...format }: Format & { onBehalfOf?: string; tenant?: string },
): Promise<void> {
  if ((action === undefined) === (onBehalfOf === undefined))
    throw new CliError("Give either an action's id or --on-behalf-of. Nothing was erased.");
  const api = apiFromEnv();
  const erased: string[] = [];
  let page: z.infer<typeof Erasure>;
  do {
    page = await api.post('/v1/audit/erasures', Erasure, { query: { tenant }, body: { action, onBehalfOf } });
    erased.push(...page.erased);
  } while (page.more);

  print(format, { erased, open: page.open }, ({ open }) => [
    `Actions erased: ${erased.length}.`,
    ...erased.map((id) => `  ${id}`),
    ...(open.length > 0 ? ['Left, as they have not ended. Cancel or resolve them, and erase again:'] : []),
    ...open.map((id) => `  ${id}`),
  ]);
}
