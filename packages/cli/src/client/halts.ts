import { Halt, showHidden } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv, route } from '../api.ts';
import { CliError } from '../errors.ts';
import { type Format, print, quoted } from '../terminal/text.ts';

interface HaltOptions extends Format {
  tool?: string;
  agent?: string;
  list?: boolean;
}

export async function halt(
  reason: string | undefined,
  { tool, agent, list, ...format }: HaltOptions,
): Promise<void> {
  if (list) {
    if (reason !== undefined) throw new CliError('--list takes no reason. Nothing was halted.');
    const halts = await apiFromEnv().get('/v1/halts', z.object({ items: z.array(Halt) }));
    return print(format, halts, ({ items }) =>
      items.length > 0 ? items.flatMap(describe) : ['Nothing is halted.'],
    );
  }
  if (!reason) throw new CliError('Give a reason, or --list. Nothing was halted.');
  print(format, await apiFromEnv().post('/v1/halts', Halt, { body: { reason, tool, agent } }), describe);
}

export async function resume(id: string, format: Format): Promise<void> {
  await apiFromEnv().delete(route`/v1/halts/${id}`, z.null());
  print(format, { id }, () => [`Lifted ${showHidden(id)}.`]);
}

function describe({ id, tenant, tool, agent, by, at, reason }: Halt): string[] {
  const scope = `${tool ?? 'every tool'} for ${agent ?? 'every agent'} in the tenant ${tenant}`;
  return [`${showHidden(id)} halts ${scope}. Placed by ${by} at ${at}`, ...quoted(reason)];
}
