// The lines of an export, with its bodies abridged and whole again. Writer and reader hold the same recent bodies.
import { jsonOrUndefined, type LogLine, Statement } from '@secondkey/protocol';
import { z } from 'zod';
import { abridge, Abridged, payloadIn, unabridge } from '../abridge.ts';
import { actionOf, RecentBodies } from '../recent-bodies.ts';

/** Part of the format: a reader that holds less cannot follow. */
const recentBytesMax = 16 * 2 ** 20;

const AbridgedLine = z.strictObject({ entry: z.string(), ...Abridged.shape });
const Topic = Statement.pick({ type: true, subject: true });

/** A damaged entry is exported too, for `verify` to name. */
const seqOf = (entry: string) => Number(/"seq":(\d{1,15}),/.exec(entry)?.[1] ?? 0);

/** Takes a log's lines in order. */
export function abridger(): (line: LogLine) => LogLine | z.infer<typeof AbridgedLine> {
  const recent = new RecentBodies(recentBytesMax);
  return (line) => {
    const { entry, body } = line;
    if (body === null) return line;
    const topic = Topic.safeParse(
      jsonOrUndefined(Buffer.from(payloadIn(entry), 'base64url').toString()),
    ).data;
    const action = topic && actionOf(topic);
    const abridged = action === undefined ? undefined : abridge(entry, body, recent.basesOf(action));
    recent.add({ seq: seqOf(entry), body }, action);
    return abridged?.copies.length ? { entry, ...abridged } : line;
  };
}

/** Takes an export's lines in order. One that cannot be made whole stays as it is, and so is no `LogLine`. */
export function unabridger(): (input: unknown) => unknown {
  const recent = new RecentBodies(recentBytesMax);
  const bodyAt = (seq: number) => recent.bodyAt(seq);
  return (input) => {
    const given = Object(input) as Record<string, unknown>;
    const abridged = 'rest' in given ? AbridgedLine.safeParse(input).data : undefined;
    const { entry } = given;
    const body = abridged ? unabridge(abridged.entry, abridged, bodyAt) : given.body;
    if (typeof entry !== 'string' || typeof body !== 'string') return input;
    recent.add({ seq: seqOf(entry), body });
    return abridged ? { entry, body } : input;
  };
}
