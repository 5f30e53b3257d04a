import { describeEmergency, ShownEmergency, shorten } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv, route } from '../api.ts';
import type { Commented } from '../options.ts';
import { type Format, print, table } from '../terminal/text.ts';

const Listed = z.object({ items: z.array(ShownEmergency) });

export async function list({ flagged, ...format }: Format & { flagged?: boolean }): Promise<void> {
  const listed = await apiFromEnv().get(`/v1/emergencies${flagged ? '?flagged=true' : ''}`, Listed);
  const none = `No emergency approval ${flagged ? 'has been flagged' : 'awaits a review'}.`;
  print(format, listed, () => (listed.items.length > 0 ? describe(listed) : [none]));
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
  return table([
    ['ACTION', 'BY', 'STATUS', 'DUE', 'OWED BY', 'CALL'],
    ...items.map((emergency) => {
      const { action, by, dueAt, seats, call } = emergency;
      const owed = seats.flatMap(({ roles, filledBy }) => (filledBy ? [] : roles.join(' or ')));
      return [
        action,
        by,
        describeEmergency(emergency),
        dueAt,
        owed.join(', ') || '-',
        shorten(call.summary ?? call.tool, 80),
      ];
    }),
  ]);
}
