// What a `preview` says of a statement. The CLI says the same, so this uses nothing of the browser's.
import type { JsonObject } from '@secondkey/protocol';
import { countOf } from './format.ts';
import { isJsonObject } from './protocol.ts';

export interface Preview {
  /** The name of the fact. */
  name: string;
  rows: number | null;
  tables: string[];
  columns: string[];
  doubt: string;
  leavesOut: string[];
}

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'string');

export function previewsIn(facts: JsonObject): Preview[] {
  return Object.entries(facts).flatMap(([name, fact]) => {
    if (!isJsonObject(fact)) return [];
    const { rows, tables, leavesOut } = fact;
    const doubt = fact.refusal ?? fact.doubt;
    if ((rows !== null && typeof rows !== 'number') || !isTexts(tables) || !isTexts(leavesOut)) return [];
    const columns = isTexts(fact.columns) ? fact.columns : [];
    return { name, rows, tables, columns, leavesOut, doubt: typeof doubt === 'string' ? doubt : '' };
  });
}

export const describeCount = ({ rows }: Preview) =>
  rows === null ? 'The number of rows is not known' : `Changes ${countOf(rows, 'row')}`;

/** Whether the number is all that there is to know. */
export const isWholeCount = ({ rows, doubt, leavesOut }: Preview) =>
  rows !== null && !doubt && leavesOut.length === 0;
