import { Remembered, showHidden } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv, pageOf, route } from '../api.ts';
import { shellLine } from '../invocation.ts';
import { type Format, print, table } from '../terminal/text.ts';

export async function list({
  limit,
  cursor,
  ...format
}: Format & { limit: number; cursor?: string }): Promise<void> {
  const page = await apiFromEnv().get('/v1/remembered', pageOf(Remembered), { query: { limit, cursor } });
  print(format, page, ({ items, nextCursor }) => [
    ...(items.length > 0
      ? table([['ID', 'AGENT', 'RULE', 'VOTER', 'USED', 'UNTIL', 'FOR'], ...items.map(rowOf)])
      : ['No approval is remembered.']),
    ...(nextCursor ? ['', `There are more. Add ${shellLine('--cursor', nextCursor)}`] : []),
  ]);
}

function rowOf({ id, agent, rule, voter, used, max, expiresAt, by, value, each }: Remembered): string[] {
  const limits = [each === undefined ? [] : (each ?? '(erased)'), by ? `${by} = ${value ?? '(erased)'}` : []];
  return [
    id,
    agent,
    rule,
    voter,
    max === null ? `${used}` : `${used} of ${max}`,
    expiresAt,
    limits.flat().join(', where ') || 'any call',
  ];
}

export async function revoke(id: string, format: Format): Promise<void> {
  await apiFromEnv().delete(route`/v1/remembered/${id}`, z.null());
  print(format, { id }, () => [`Revoked ${showHidden(id)}.`]);
}
