// Like calls as a table of what differs between them.
import type { Action, JsonObject } from '@secondkey/protocol';
import { needsPasskey } from '../../lib/action.ts';
import { isWholeCount, previewsIn } from '../../lib/preview.ts';
import { canonicalJson } from '../../lib/protocol.ts';
import { leavesOf } from '../../lib/readings.ts';

/** More than this cannot be taken in as one row. */
const rowLengthMax = 400;
const oddRatio = 3;
const usualShare = 0.8;

/** Whether there is something to read about it that a row has no place for. */
const needsItsPage = (action: Action) =>
  Boolean(action.irreversible ?? action.moved ?? action.markedBy) ||
  !previewsIn(action.facts).every(isWholeCount) ||
  Boolean(action.analysis?.parts.some(({ sql, doubt }) => sql && (sql.lacksWhere || doubt !== null)));

export const mayGroup = (action: Action) =>
  !needsItsPage(action) && !needsPasskey(action) && !action.edit && !action.undoes;

/** The same for calls of one agent and tool that the same rules ask about. */
export const groupOf = ({ agent, tool, asks }: Action) =>
  [agent, tool, ...asks.map(({ rule }) => rule)].join(' ');

export interface Figure {
  fact: string;
  value: number;
  isOdd: boolean;
}

export interface Row {
  action: Action;
  /** Why it differs from the rest, by argument. */
  oddities: Map<string, string>;
  /** The numbers among its facts that differ between the calls, and every count of rows. */
  figures: Figure[];
  /** Where the agent says that it runs, which decides what a relative path means. */
  place: JsonObject | undefined;
  isTooLong: boolean;
}

export const isOdd = ({ oddities, figures }: Row) => oddities.size > 0 || figures.some((each) => each.isOdd);

export interface Table {
  common: JsonObject;
  columns: string[];
  rows: Row[];
}

const isId = (name: string) => /(^id|[._]id|Id|ID)$/.test(name);
const valueIn = ({ args }: Action, name: string) => (Object.hasOwn(args, name) ? args[name] : undefined);
const textIn = (action: Action, name: string) =>
  Object.hasOwn(action.args, name) ? canonicalJson(action.args[name]) : '';

function placeOf({ context: { cwd, workspace, links } }: Action): JsonObject | undefined {
  const folder = cwd ?? workspace;
  return folder || links ? { ...(folder && { folder }), ...(links && { links }) } : undefined;
}

const medianOf = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
const isFar = (value: number, median: number) =>
  value < 0 !== median < 0 || Math.abs(value) > Math.abs(median) * oddRatio;

const countsOf = ({ facts }: Action) => previewsIn(facts).map(({ name }) => `${name}.rows`);

const numbersOf = ({ facts }: Action) =>
  new Map(leavesOf(facts).filter((leaf): leaf is [string, number] => typeof leaf[1] === 'number'));

/** An approval is given on the facts too, and two calls with the same arguments can have very different counts. */
function figuresOf(actions: Action[]): Figure[][] {
  const numbers = actions.map(numbersOf);
  const counts = new Set(actions.flatMap(countsOf));
  const medians = new Map(
    [...new Set(numbers.flatMap((each) => [...each.keys()]))].flatMap((fact) => {
      const values = numbers.map((each) => each.get(fact));
      const isShown = counts.has(fact) || (new Set(values).size > 1 && !isId(fact));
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

function oddityIn(actions: Action[], recent: Action[], name: string): (action: Action) => string | undefined {
  const numbers = actions.map((each) => valueIn(each, name)).filter((value) => typeof value === 'number');
  const median = medianOf(numbers);
  const groups = Map.groupBy(actions, (each) => textIn(each, name));
  const [usual] = [...groups].find(([, { length }]) => length >= actions.length * usualShare) ?? [];
  const used = new Set(recent.map((each) => textIn(each, name)));
  const isNumeric = numbers.length >= actions.length * usualShare;
  const isUsuallyUnique = groups.size >= actions.length * usualShare;

  return (action) => {
    const [value, text] = [valueIn(action, name), textIn(action, name)];
    if (isNumeric && typeof value !== 'number') return 'not a number';
    if (typeof value === 'number' && isNumeric && isFar(value, median)) return 'far from the rest';
    if (usual !== undefined && text !== usual) return 'unlike the rest';
    if (isNumeric || !isUsuallyUnique) return undefined;
    if (used.has(text)) return 'in a recent call too';
    return (groups.get(text)?.length ?? 0) > 1 ? 'more than once' : undefined;
  };
}

/** `recent` are calls of the same tool that have been approved. */
export function tableOf(actions: Action[], recent: Action[]): Table {
  const [first] = actions;
  const names = [...new Set(actions.flatMap(({ args }) => Object.keys(args)))];
  const columns = names.filter((name) => new Set(actions.map((each) => textIn(each, name))).size > 1);
  const judges = columns.map((name) => [name, oddityIn(actions, recent, name)] as const);
  const figures = figuresOf(actions);
  return {
    common: Object.fromEntries(Object.entries(first?.args ?? {}).filter(([name]) => !columns.includes(name))),
    columns,
    rows: actions.map((action, index) => ({
      action,
      figures: figures[index] ?? [],
      oddities: new Map(
        judges.flatMap(([name, judge]) => [judge(action) ?? []].flat().map((why) => [name, why] as const)),
      ),
      place: placeOf(action),
      isTooLong: columns.map((name) => textIn(action, name)).join('').length > rowLengthMax,
    })),
  };
}

/** The sum of each argument that is a number in all of these, and of each count of rows. */
export function totalsOf(actions: Action[]): [name: string, total: number][] {
  const [first] = actions;
  if (!first) return [];
  const columns = [
    ...Object.keys(first.args).map((name) => [name, actions.map((each) => valueIn(each, name))] as const),
    ...countsOf(first).map((fact) => [fact, actions.map((each) => numbersOf(each).get(fact))] as const),
  ];
  return columns.flatMap(([name, values]: readonly [string, unknown[]]) => {
    if (!values.every((value) => typeof value === 'number') || isId(name)) return [];
    return [[name, values.reduce((sum, value) => sum + value, 0)]];
  });
}
