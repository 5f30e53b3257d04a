// Like calls as a table of what differs between them, and of what stands out.
import type { Action, JsonObject, Status } from '@secondkey/protocol';
import { groupBy } from '../../lib/group-by.ts';
import { checkPayload } from '../../lib/payload.ts';
import { previewsIn } from '../../lib/preview.ts';
import { canonicalJson } from '../../lib/protocol.ts';
import { fieldsOf, placeOf, unitOf } from './fields.ts';
import { isFar, medianOf, outliersOf, repeatsOf } from './oddities.ts';

/** More than this cannot be taken in as one row. */
const rowLengthMax = 400;
const confidenceMin = 0.5;
const confidenceGapMax = 0.25;

/** A call that ended in one of these ways is rightly tried again. */
const cameToNothing: Status[] = ['failed', 'blocked', 'expired', 'superseded', 'cancelled'];

interface Figure {
  fact: string;
  value: number;
}

export interface Row {
  action: Action;
  /** Each way in which it stands out, in words. */
  warnings: string[];
  /** The numbers among its facts that differ between the calls, and every count of rows. */
  figures: Figure[];
  place: JsonObject | undefined;
  isTooLong: boolean;
  isIntact: boolean;
}

interface Table {
  common: JsonObject;
  columns: string[];
  rows: Row[];
}

const textIn = ({ args }: Action, name: string) =>
  Object.hasOwn(args, name) ? canonicalJson(args[name]) : '';

const countsOf = ({ facts }: Action) => previewsIn(facts).map(({ name }) => `${name}.rows`);

const numbersOf = ({ facts }: Action) =>
  new Map(fieldsOf(facts).flatMap(({ path, number }) => (number === undefined ? [] : [[path, number]])));

/** An approval is given on the facts too, and two calls with the same arguments can have very different counts. */
function figuresOf(actions: Action[]): (Figure & { isOdd: boolean })[][] {
  const numbers = actions.map(numbersOf);
  const counts = new Set(actions.flatMap(countsOf));
  const medians = new Map(
    [...new Set(numbers.flatMap((each) => [...each.keys()]))].flatMap((fact) => {
      const values = numbers.map((each) => each.get(fact));
      const isShown = counts.has(fact) || new Set(values).size > 1;
      return isShown ? [[fact, medianOf(values.filter((value) => value !== undefined))]] : [];
    }),
  );
  return numbers.map((each) =>
    [...each].flatMap(([fact, value]) => {
      const median = medians.get(fact);
      return median === undefined ? [] : { fact, value, isOdd: isFar(value, median) };
    }),
  );
}

/** What stands out about a call, apart from its arguments and figures. */
function doubtsAmong(actions: Action[]): (action: Action) => string[] {
  const usualConfidence = medianOf(actions.flatMap(({ context }) => context.confidence ?? []));
  const byUnit = groupBy(actions, unitOf);
  const byRule = groupBy(
    actions.flatMap(({ rules }) => rules),
    ({ id }) => id,
  );
  return (action) => {
    const { context, rules, supersedes } = action;
    const { confidence = 1 } = context;
    const unit = unitOf(action);
    const isUnsure = confidence < confidenceMin || confidence < usualConfidence - confidenceGapMax;
    return [
      isUnsure && `The agent’s confidence is only ${confidence}`,
      (byUnit.get(unit)?.length ?? 0) * 2 <= actions.length &&
        `${unit ? `In ${unit}` : 'In no currency'}, which most are not`,
      supersedes !== null && 'It takes the place of an earlier call',
      ...rules.map(
        ({ id, verdict, reason }) =>
          verdict === 'warn' && (byRule.get(id)?.length ?? 0) < actions.length && `Policy warns: ${reason}`,
      ),
    ].filter((doubt) => doubt !== false);
  };
}

/** `recent` are calls of the same tool, which those in the table may repeat. */
export function tableOf(all: Action[], recent: Action[]): Table {
  const actions = all.filter(({ erasedAt }) => !erasedAt);
  const ids = new Set(all.map(({ id }) => id));
  const others = recent.filter(
    ({ id, status, erasedAt }) => !ids.has(id) && !erasedAt && !cameToNothing.includes(status),
  );
  const [repeats, outliers, figures] = [repeatsOf(actions, others), outliersOf(actions), figuresOf(actions)];
  const doubtsOf = doubtsAmong(actions);

  const names = [...new Set(actions.flatMap(({ args }) => Object.keys(args)))];
  // A row says what it acts on and how much, even where every row says the same.
  const essential = new Set([
    ...repeats.flatMap((repeat) => repeat?.shared ?? []),
    ...actions
      .flatMap(({ args }) => fieldsOf(args))
      .flatMap(({ role, argument }) => (role === 'quantity' || role === 'unit' ? argument : [])),
  ]);
  const telling = names.filter(
    (name) => essential.has(name) || new Set(actions.map((each) => textIn(each, name))).size > 1,
  );
  const columns = telling.length > 0 ? telling : names;

  function rowOf(action: Action): Row {
    const index = actions.indexOf(action);
    const [repeat, own = []] = [repeats[index], figures[index]];
    const warnings = [
      ...(repeat ? [`Repeat: ${repeat.shared.join(', ') || 'this call'} ${repeat.why}`] : []),
      ...[...(outliers[index] ?? [])].map(([name, why]) => `${name}: ${why}`),
      ...own.filter(({ isOdd }) => isOdd).map(({ fact }) => `${fact}: far from the rest`),
      ...(action.erasedAt ? [] : doubtsOf(action)),
    ];
    const isTooLong = columns.map((name) => textIn(action, name)).join('').length > rowLengthMax;
    return {
      action,
      warnings,
      figures: own,
      place: placeOf(action),
      isTooLong,
      isIntact: checkPayload(action).isIntact,
    };
  }
  return {
    common: Object.fromEntries(
      Object.entries(actions[0]?.args ?? {}).filter(([name]) => !columns.includes(name)),
    ),
    columns,
    rows: all.map(rowOf),
  };
}

interface Total {
  name: string;
  unit: string;
  total: number;
}

/** The sum of each amount in each currency, and of each count of rows. A number of any other name could be an id. */
export function totalsOf(actions: Action[]): Total[] {
  const terms = actions.flatMap((action) => {
    const [unit, numbers] = [unitOf(action), numbersOf(action)];
    return [
      ...fieldsOf(action.args).flatMap(({ path, role, number }) =>
        role === 'quantity' && number !== undefined ? { name: path, unit, total: number } : [],
      ),
      ...countsOf(action).map((name) => ({ name, unit: '', total: numbers.get(name) ?? 0 })),
    ];
  });
  return [...groupBy(terms, ({ name, unit }) => JSON.stringify([name, unit])).values()].map((same) =>
    same.reduce((sum, { total }) => ({ ...sum, total: sum.total + total })),
  );
}
