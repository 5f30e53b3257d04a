import { Hash, jsonOrUndefined, Time } from '@secondkey/protocol';
import { z } from 'zod';

const Entry = z.strictObject({
  version: z.literal(1),
  seq: z.int().nonnegative(),
  time: Time,
  prev: Hash,
  statement: z.string().regex(/^[\w.-]+$/),
});
export type Entry = Omit<z.infer<typeof Entry>, 'version'>;

/** The `prev` of the first entry. */
export const noEntry = '0'.repeat(64);

/** RFC 8785: the keys are in order, and no value can hold anything that needs an escape. */
export function formatEntry({ prev, seq, statement, time }: Entry): string {
  return `{"prev":"${prev}","seq":${seq},"statement":"${statement}","time":"${time}","version":1}`;
}

/** Undefined for anything but the one spelling of an entry. */
export function parseEntry(text: string): Entry | undefined {
  const entry = Entry.safeParse(jsonOrUndefined(text)).data;
  return entry && formatEntry(entry) === text ? entry : undefined;
}
