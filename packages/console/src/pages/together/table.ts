// Like calls as a table of what differs between them.
import type { Action, JsonObject } from '@secondkey/protocol';
import { needsPasskey } from '../../lib/action.ts';
import { canonicalJson } from '../../lib/protocol.ts';

/** More than this cannot be taken in as one row. */
const rowLengthMax = 400;
const oddRatio = 3;
const usualShare = 0.8;

export const mayGroup = (action: Action) =>
  !action.irreversible && !needsPasskey(action) && !action.edit && !action.undoes;

/** The same for calls of one agent and tool that the same rules ask about. */
export const groupOf = ({ agent, tool, asks }: Action) =>
  [agent, tool, ...asks.map(({ rule }) => rule)].join(' ');

export interface Row {
  action: Action;
  /** Why it differs from the rest, by argument. */
  oddities: Map<string, string>;
  /** Where the agent says that it runs, which decides what a relative path means. */
  place: JsonObject | undefined;
  isTooLong: boolean;
}

export interface Table {
  common: JsonObject;
  columns: string[];
  rows: Row[];
}

const valueIn = ({ args }: Action, name: string) => (Object.hasOwn(args, name) ? args[name] : undefined);
const textIn = (action: Action, name: string) =>
  Object.hasOwn(action.args, name) ? canonicalJson(action.args[name]) : '';

function placeOf({ context: { cwd, workspace, links } }: Action): JsonObject | undefined {
  const folder = cwd ?? workspace;
  return folder || links ? { ...(folder && { folder }), ...(links && { links }) } : undefined;
}

function oddityIn(actions: Action[], recent: Action[], name: string): (action: Action) => string | undefined {
  const numbers = actions.map((each) => valueIn(each, name)).filter((value) => typeof value === 'number');
  const median = numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
  const groups = Map.groupBy(actions, (each) => textIn(each, name));
  const [usual] = [...groups].find(([, { length }]) => length >= actions.length * usualShare) ?? [];
  const used = new Set(recent.map((each) => textIn(each, name)));
  const isNumeric = numbers.length >= actions.length * usualShare;
  const isUsuallyUnique = groups.size >= actions.length * usualShare;

  return (action) => {
    const [value, text] = [valueIn(action, name), textIn(action, name)];
    if (isNumeric && typeof value !== 'number') return 'not a number';
    if (
      typeof value === 'number' &&
      isNumeric &&
      (value < 0 !== median < 0 || Math.abs(value) > Math.abs(median) * oddRatio)
    )
      return 'far from the rest';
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
  return {
    common: Object.fromEntries(Object.entries(first?.args ?? {}).filter(([name]) => !columns.includes(name))),
    columns,
    rows: actions.map((action) => ({
      action,
      oddities: new Map(
        judges.flatMap(([name, judge]) => [judge(action) ?? []].flat().map((why) => [name, why] as const)),
      ),
      place: placeOf(action),
      isTooLong: columns.map((name) => textIn(action, name)).join('').length > rowLengthMax,
    })),
  };
}

/** The sum of each argument that is a number in all of these. */
export function totalsOf(actions: Action[]): [name: string, total: number][] {
  return Object.keys(actions[0]?.args ?? {}).flatMap((name) => {
    const values = actions.map((each) => valueIn(each, name));
    if (!values.every((value) => typeof value === 'number') || /(^id|_id|Id|ID)$/.test(name)) return [];
    return [[name, values.reduce((sum, value) => sum + value, 0)]];
  });
}
