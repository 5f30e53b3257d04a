import {
  dataOf,
  type Enactment,
  isKind,
  kinds,
  peekStatement,
  type PolicyHistory,
  policySubject,
} from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { parseEntry } from '@secondkey/verifier';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Log } from './log.ts';

/** A page ends early once its diffs are this long. */
const pageLengthMax = 4 * 2 ** 20;
/** Finding a diff takes time with the square of its length, so a longer one replaces the whole file. */
const maxEditLength = 500;

const versionsPrefix = `policy ${kinds.policy.type}`;
const entriesSql = `
  SELECT seq, entry FROM audit.entries
  WHERE subject = '${policySubject}' AND split_part(record, ' ', 2) = '${kinds.enactment.type}'
    OR record > '${versionsPrefix} ' AND record < '${versionsPrefix}!'`;

type Placed = Enactment & { entry: number };

/** In order of time. Earlier releases logged no enactments, and only the first use of each version stands for them. */
export function changesOf(enactments: Placed[], firstUses: Placed[]): Placed[] {
  const timeOf = ({ since }: Placed) => Date.parse(since);
  const start = enactments.reduce((earliest, each) => Math.min(earliest, timeOf(each)), Infinity);
  return [...firstUses.filter((each) => timeOf(each) < start), ...enactments]
    .sort((one, other) => timeOf(one) - timeOf(other))
    .filter(({ version }, index, all) => version !== all[index - 1]?.version);
}

function diffOf(name: string, before: string, after: string): string {
  if (before === after) return '';
  const options = { maxEditLength, context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(name, name, before, after, undefined, undefined, options);
  if (patch !== undefined) return patch;
  const linesOf = (sign: string, text: string) =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line);
  const [gone, come] = [linesOf('-', before), linesOf('+', after)];
  const range = ({ length }: string[]) => `${Math.min(length, 1)},${length}`;
  return [`--- ${name}`, `+++ ${name}`, `@@ -${range(gone)} +${range(come)} @@`, ...gone, ...come, ''].join(
    '\n',
  );
}

export async function policyHistory(
  db: Queryable,
  log: Pick<Log, 'bodies'>,
  { cursor, limit }: { cursor?: string; limit: number },
): Promise<PolicyHistory> {
  const enactments: Placed[] = [];
  const firstUses = new Map<string, Placed>();
  for (const { seq: entry, entry: text } of await db.query<{ seq: number; entry: string }>(entriesSql)) {
    const statement = peekStatement(parseEntry(text)?.statement ?? '');
    if (statement && isKind(statement, kinds.enactment)) enactments.push({ ...statement.claims, entry });
    else if (statement && isKind(statement, kinds.policy)) {
      const { version, observing } = statement.claims;
      firstUses.set(version, { version, since: statement.time, observing, entry });
    }
  }

  async function sourceOf(version: string) {
    const entry = firstUses.get(version)?.entry;
    const body = entry === undefined ? undefined : (await log.bodies([entry])).get(entry);
    return body ? kinds.policy.data.safeParse(dataOf(body)).data : undefined;
  }

  const changes = changesOf(enactments, [...firstUses.values()]);
  const left = changes.slice(0, cursor ? Number(cursor) : undefined);
  const items: PolicyHistory['items'] = [];
  for (let length = 0; items.length < limit && length < pageLengthMax; ) {
    const change = left.pop();
    if (!change) break;
    const previous = left.at(-1)?.version ?? null;
    const before = previous ? await sourceOf(previous) : { text: '', lock: null };
    const after = await sourceOf(change.version);
    const diff =
      before && after
        ? diffOf('policy', before.text, after.text) + diffOf('lock', before.lock ?? '', after.lock ?? '')
        : null;
    length += diff?.length ?? 0;
    items.push({ ...change, previous, diff });
  }
  return { items, nextCursor: left.length > 0 ? String(left.length) : null };
}
