import { z } from 'zod';

/** Records of one partition that a service will never read. */
export const Gap = z.object({
  topic: z.string(),
  partition: z.int().nonnegative(),
  /** `reset`: the topic was made anew or the group's offsets are gone, so nobody can count what was missed. */
  cause: z.enum(['retention', 'reset']),
  /** The offset that the service had reached, and the one from which it goes on. */
  from: z.int().nonnegative(),
  to: z.int().nonnegative(),
});
export type Gap = z.infer<typeof Gap>;

export function describeGap(reader: string, { topic, partition, cause, from, to }: Gap): string {
  const place = `partition ${partition} of ${topic}`;
  return cause === 'retention'
    ? `The ${reader} service missed ${to - from} records on ${place}, from offset ${from}`
    : `The ${reader} service lost its place at offset ${from} on ${place}, and may have missed records`;
}
