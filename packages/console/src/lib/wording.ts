// The CLI says the same, so this uses nothing of the browser's.
import type { Action, CallPart, Observing, Offer, Verdict } from '@secondkey/protocol';

const units = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

function inWords(ms: number): string {
  const [unit, size] = Object.entries(units).find(([, each]) => ms % each === 0) ?? ['second', 1000];
  return `${ms / size} ${unit}${ms === size ? '' : 's'}`;
}

const namesShownMax = 5;

function listOf(names: readonly string[]): string {
  const more = names.length - namesShownMax;
  return names.slice(0, namesShownMax).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** What a policy does not enforce. */
export function describeObserving({ file, tools, rules, except }: Observing): string {
  const what = file ? 'the whole policy' : listOf([...tools, ...rules]);
  return `Observed and not enforced: ${what}${except.length > 0 ? `, except ${listOf(except)}` : ''}.`;
}

/** What an observed verdict would have done to a call. */
export const wouldHave: Record<Verdict, string> = {
  allow: 'would have allowed it',
  warn: 'would have allowed it with a warning',
  ask: 'would have asked about it',
  block: 'would have blocked it',
};

/** Which calls a remembered approval is limited to, if it is. */
export function describeScope({ by, value }: Pick<Offer, 'by' | 'value'>): string {
  if (by === null) return '';
  if (by === 'context.runId') return ' in the same session';
  if (by === 'context.workspace' && value !== null) return ` in “${value}”`;
  return value === null ? ` with the same ${by}` : ` where ${by} is “${value}”`;
}

/** A sentence for each rule that makes an offer, and the strings that would be remembered for it. */
export function describeOffers(
  agent: string,
  offers: readonly Offer[],
): { sentence: string; strings: string[] }[] {
  return [...new Map(offers.map((offer) => [offer.rule, offer])).values()].map((offer) => {
    const strings = offers.flatMap(({ rule, each }) => (rule === offer.rule && each) || []);
    const calls = offer.max === null ? 'any number of' : `up to ${offer.max}`;
    const later = `${calls} later ${offer.max === 1 ? 'call' : 'calls'} by ${agent}${describeScope(offer)}`;
    const only = strings.length > 0 ? ', and all that they need is remembered. This adds:' : '.';
    const sentence = `For ${inWords(offer.forMs)}, ${later} will run unasked if the only reason to ask is “${offer.reason}”${only}`;
    return { sentence, strings };
  });
}

/** Which string of a rule's `each` an approval is for, if the rule has one. */
export function describeString({ each }: Pick<Offer, 'each'>): string {
  if (each === undefined) return '';
  return each === null ? ' for something that has been erased' : ` for “${each}”`;
}

const remoteVerbs = {
  reads: 'Reads over the network',
  changes: 'Changes something over the network',
  unknown: 'Uses the network',
};

/** Each part of one statement has the whole statement as its text. Texts that were cut may be of two. */
export const sharesText = ({ sql, text }: CallPart, before: CallPart | undefined) =>
  sql !== undefined && text === before?.text && !text.endsWith('…');

export const lacksWhere = 'No WHERE narrows it, so it changes every row';

function describeSql(sql: NonNullable<CallPart['sql']>): (string | false)[] {
  const lists = {
    'Writes to': sql.tablesWritten,
    'Changes the columns': sql.columnsWritten,
    'Reads from': sql.tablesRead,
    'Reads the columns': sql.columnsRead,
    Calls: sql.functions,
  };
  return [
    `Kind: ${sql.name.toUpperCase()}`,
    sql.lacksWhere && lacksWhere,
    ...Object.entries(lists).map(([verb, names]) => names.length > 0 && `${verb} ${names.join(', ')}`),
  ];
}

/** What one part of a call would do, a line each. */
export function describePart({
  sql,
  doubt,
  runs,
  network,
  remote,
  target,
  secret,
  discards,
  destroys,
  kind,
  ...paths
}: CallPart): string[] {
  const verbs = {
    finds: 'Would take in',
    deletes: 'Deletes',
    writes: 'Writes',
    reads: 'Reads',
    lists: 'Looks in',
  };
  const unknown = doubt !== null && `Unknown: ${doubt}`;
  if (sql) return [unknown, ...describeSql(sql)].filter((line) => line !== false);
  return [
    unknown,
    secret && 'May print a secret',
    network && `${remoteVerbs[remote ?? 'unknown']}${target ? `: ${target}` : ''}`,
    discards && 'Can throw away work in git',
    destroys && 'May push, deploy or destroy',
    runs && 'Runs code',
    kind !== undefined && `Kind: ${kind}`,
    ...Object.entries(verbs).map(([access, verb]) => {
      const named = paths[access as keyof typeof verbs] ?? [];
      return named.length > 0 && `${verb} ${named.join(', ')}`;
    }),
  ].filter((line) => typeof line === 'string');
}

/** The earlier calls whose marks tripped a rule, each once. The first of every mark comes before the second of any. */
export function markingCalls({ markedBy = [] }: Action): { id: string; tool: string; marks: string[] }[] {
  const turnOf = (left: (typeof markedBy)[number]) =>
    markedBy.filter(({ mark }) => mark === left.mark).indexOf(left);
  const tools = new Map(
    markedBy.toSorted((a, b) => turnOf(a) - turnOf(b)).map(({ action, tool }) => [action, tool]),
  );
  return [...tools].map(([id, tool]) => ({
    id,
    tool,
    marks: markedBy.filter(({ action }) => action === id).map(({ mark }) => mark),
  }));
}

/** A part's text may be cut. This is the whole argument that the SQL parts come from, if there is one. */
export function sqlOf({ args, analysis }: Action): string | undefined {
  const starts = analysis?.parts.flatMap(({ sql, text }) => (sql ? text.replace(/…$/, '') : [])) ?? [];
  const holders = Object.values(args)
    .filter((value) => typeof value === 'string')
    .filter((value) => starts.every((start) => value.includes(start)));
  // Of two, the one that does not run could be the harmless one.
  return starts.length > 0 && holders.length === 1 ? holders[0] : undefined;
}
