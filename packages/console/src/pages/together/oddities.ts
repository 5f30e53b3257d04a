// Why an argument of one call stands out among like calls.
import type { Action } from '@secondkey/protocol';
import { groupBy } from '../../lib/group-by.ts';
import { type Field, fieldsOf, placeOf } from './fields.ts';

const oddRatio = 3;
const usualShare = 0.8;

/** The lower of two in the middle, so that large numbers stand out even if half are large. */
export const medianOf = (numbers: number[]) =>
  numbers.toSorted((a, b) => a - b)[(numbers.length - 1) >> 1] ?? 0;

export const isFar = (value: number, median: number) =>
  value < 0 !== median < 0 || Math.abs(value) > Math.abs(median) * oddRatio;

/** Why it stands out, by argument. */
export type Oddities = Map<string, string>;

function outlierAmong(column: (Field | undefined)[]): (field: Field | undefined) => string | undefined {
  const numbers = column.flatMap((field) => field?.number ?? []);
  const median = medianOf(numbers);
  const isMost = ({ length }: unknown[]) => length >= column.length * usualShare;
  const usual = [...groupBy(column, (field) => field?.text)].find(([, some]) => isMost(some));
  const isNumeric =
    isMost(numbers) || (numbers.length > 0 && column.some((each) => each?.role === 'quantity'));
  return (field) => {
    if (isNumeric && field?.number === undefined) return 'not a number';
    if (isNumeric && isFar(field?.number ?? 0, median)) return 'far from the rest';
    return usual && field?.text !== usual[0] ? 'unlike the rest' : undefined;
  };
}

export function outliersOf(actions: Action[]): Oddities[] {
  const calls = actions.map(({ args }) => new Map(fieldsOf(args).map((field) => [field.path, field])));
  const judges = [...new Map(calls.flatMap((call) => [...call])).values()].map(({ argument, path }) => ({
    argument,
    path,
    judge: outlierAmong(calls.map((call) => call.get(path))),
  }));
  return calls.map((call) => {
    const found: Oddities = new Map();
    for (const { argument, path, judge } of judges) {
      const why = judge(call.get(path));
      if (why) found.set(argument, why);
    }
    return found;
  });
}

const namesSubject = ({ role, value }: Field) =>
  role === 'id' || (role === 'subject' && typeof value !== 'boolean' && value !== null);

/** The paths whose value alone tells one call from another: an id that varies, or anything that mostly does. */
function tellingPaths(actions: Action[]): Set<string> {
  const fields = actions.flatMap(({ args }) => fieldsOf(args).filter(namesSubject));
  return new Set(
    [...groupBy(fields, ({ path }) => path)].flatMap(([path, column]) => {
      const { size } = new Set(column.map(({ text }) => text));
      return size > (column[0]?.role === 'id' ? 1 : Math.max(1, actions.length / 2)) ? path : [];
    }),
  );
}

/**
 * For each call that repeats another, what they share. Two calls repeat if they act on the same things, whatever their
 * amounts and remarks, if they have all their ids in common, or if they share one telling value.
 */
export function repeatsOf(
  actions: Action[],
  others: Action[],
): ({ why: string; shared: string[] } | undefined)[] {
  const telling = tellingPaths(actions);
  function signsOf(action: Action) {
    const fields = fieldsOf(action.args).sort((a, b) => (a.path < b.path ? -1 : 1));
    const subjects = fields.filter(namesSubject);
    const ids = subjects.filter(({ role }) => role === 'id');
    return [
      subjects.length > 0 ? subjects : fields.filter(({ role }) => role !== 'tag'),
      ...(ids.length > 0 ? [ids] : []),
      ...subjects.filter(({ path }) => telling.has(path)).map((field) => [field]),
    ].map((some) => ({
      // An id means the same thing in any folder.
      key: JSON.stringify([
        some.some(({ role }) => role === 'id') ? null : placeOf(action)?.folder,
        some.map(({ path, text }) => [path, text]),
      ]),
      shared: some.map(({ argument }) => argument),
    }));
  }

  const signs = actions.map(signsOf);
  const here = groupBy(
    signs.flatMap((each) => [...new Set(each.map(({ key }) => key))]),
    (key) => key,
  );
  const elsewhere = new Set(others.flatMap(signsOf).map(({ key }) => key));
  return signs.map((each) => {
    const found = each.filter(({ key }) => elsewhere.has(key) || (here.get(key)?.length ?? 0) > 1);
    if (found.length === 0) return undefined;
    return {
      why: found.some(({ key }) => elsewhere.has(key)) ? 'in a recent call too' : 'more than once',
      shared: [...new Set(found.flatMap(({ shared }) => shared))],
    };
  });
}
