import { describeEmergency, Emergency } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv, route } from '../api.ts';
import type { Commented } from '../options.ts';
import { type Format, print, table } from '../terminal/text.ts';

const Listed = z.object({ items: z.array(Emergency) });

export async function list(format: Format): Promise<void> {
  print(format, await apiFromEnv().get('/v1/emergencies', Listed), describe);
}

export async function review(id: string, decision: string, { comment, ...format }: Commented): Promise<void> {
  const body = { decision, comment };
  print(
    format,
    await apiFromEnv().post(route`/v1/actions/${id}/emergency-review`, Listed, { body }),
    describe,
  );
}

function describe({ items }: z.infer<typeof Listed>): string[] {
  if (items.length === 0) return ['No emergency approval awaits a review.'];
  return table([
    ['ACTION', 'BY', 'STATUS', 'DUE', 'OWED BY'],
    ...items.map((emergency) => {
      const { action, by, dueAt, seats } = emergency;
      const owed = seats.flatMap(({ roles, filledBy }) => (filledBy ? [] : roles.join(' or ')));
      return [action, by, describeEmergency(emergency), dueAt, owed.join(', ') || '-'];
    }),
  ]);
}
