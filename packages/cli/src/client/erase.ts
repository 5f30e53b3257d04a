import { ActionId } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv } from '../api.ts';
import { CliError } from '../errors.ts';
import { type Format, print } from '../terminal/text.ts';

const Erasure = z.object({
  erased: z.array(ActionId),
  open: z.array(ActionId),
  more: z.boolean(),
  cursor: z.int().optional(),
});

interface Options extends Format {
  onBehalfOf?: string;
  before?: string;
  dryRun?: boolean;
  tenant?: string;
}

export async function erase(action: string | undefined, options: Options): Promise<void> {
  const { onBehalfOf, before, dryRun, tenant } = options;
  if ([action, onBehalfOf, before].filter((given) => given !== undefined).length !== 1)
    throw new CliError("Give one of an action's id, --on-behalf-of and --before. Nothing was erased.");
  if (dryRun && before === undefined) throw new CliError('--dry-run goes with --before. Nothing was erased.');

  if (before !== undefined && !/^\d{4}-\d\d-\d\d(T|$)/.test(before))
    throw new CliError('--before: give a date such as 2026-01-31, or a time such as 2026-01-31T09:00:00Z.');

  const api = apiFromEnv();
  const [erased, open] = [[] as string[], new Set<string>()];
  let page: z.infer<typeof Erasure> | undefined;
  do {
    const body: object = { action, onBehalfOf, before, dryRun, cursor: page?.cursor };
    page = await api.post('/v1/audit/erasures', Erasure, { query: { tenant }, body });
    erased.push(...page.erased);
    for (const id of page.open) open.add(id);
  } while (page.more);

  const listed = (ids: Iterable<string>) => Array.from(ids, (id) => `  ${id}`);
  print(options, { erased, open: [...open] }, () => [
    dryRun
      ? `Actions that would be erased: ${erased.length}. Nothing was.`
      : `Actions erased: ${erased.length}.`,
    ...(before === undefined ? listed(erased) : []),
    ...(open.size > 0 ? ['Left, as they have not ended. Cancel or resolve them, and erase again:'] : []),
    ...listed(open),
  ]);
}
