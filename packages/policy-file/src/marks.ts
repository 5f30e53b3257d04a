// A tool's `marks`, and the rules that read them: `after` and `without`.
import { scopeOf } from '@secondkey/authority';
import { didYouMean, type Place } from '@secondkey/config/files';
import { limits, type Mark, type MarkScope, type MarksTest, type Payload } from '@secondkey/protocol';
import type { Variables } from './cel/environment.ts';
import { compileMark, type Expression, type Failure, faultOf } from './cel/expression.ts';
import { fieldsOf } from './cel/fields.ts';
import type { RuleEntry, ToolEntry } from './format.ts';
import { keyOf } from './history.ts';
import type { Shape } from './shape.ts';

type Value = Expression<boolean | string[]>;

export interface MarkSource {
  name: string;
  value: Value;
  readsResult: boolean;
}

export interface MarksCondition {
  kind: 'marks';
  after: string[];
  without?: [name: string, value: Value | true][];
}

export function compileMarks(
  written: ToolEntry['marks'],
  ofCall: Variables<Shape>,
  place: Place,
): MarkSource[] {
  return Object.entries(written ?? {}).map(([name, source]) => ({
    name,
    value: compileMark(`${source}`, { ...ofCall, parts: {}, result: {} }, place.at(name)),
    readsResult: fieldsOf(`${source}`, 'result').length > 0,
  }));
}

export function compileMarksCondition(
  { after = [], without }: RuleEntry,
  shapes: Variables<Shape>,
  known: ReadonlySet<string>,
  place: Place,
): MarksCondition {
  // A misspelt `after` would never match, and so would guard nothing.
  function checkName(name: string, at: Place): void {
    if (!known.has(name)) throw at.error(`no tool leaves the mark ${name}${didYouMean(name, known)}`);
  }
  after.forEach((name, index) => checkName(name, place.at('after', index)));
  const compiled = Object.entries(without ?? {}).map(([name, source]): [string, Value | true] => {
    checkName(name, place.at('without', name));
    return [
      name,
      `${source}`.trim() === 'true' || compileMark(`${source}`, shapes, place.at('without', name)),
    ];
  });
  return { kind: 'marks', after, without: without && compiled };
}

/** `true` stands for the mark itself. One more than a run can hold is as many as can matter. */
function hashesFor({ run }: MarkScope, name: string, values: readonly (string | true)[]): string[] {
  return [...new Set(values)]
    .slice(0, limits.markValuesMax + 1)
    .map((value) => keyOf(run, name, value).slice(0, 32));
}

export function marksTest(
  { after, without }: MarksCondition,
  payload: Payload,
  variables: Variables<unknown>,
): { value: MarksTest } | Failure {
  const scope = scopeOf(payload);
  const wanted: string[] = [];
  for (const [name, expression] of without ?? []) {
    const found = expression === true ? { value: [true] as const } : expression(variables);
    if ('error' in found) return found;
    // Only the file can say that any value will do. An argument of `true` must not.
    if (typeof found.value === 'boolean')
      return { error: `without.${name} gave ${found.value}, and not a string or a list of strings` };
    wanted.push(...hashesFor(scope, name, found.value));
  }
  return { value: { kind: 'marks', scope, action: payload.id, after, without: without ? wanted : null } };
}

/** A mark whose expression fails is left all the same, with nothing for `without`. */
export function markOf(
  { name, value }: MarkSource,
  scope: MarkScope,
  variables: Variables<unknown>,
  faults: string[],
) {
  const found = value(variables);
  if ('error' in found) {
    faults.push(faultOf(`mark ${name}`, found));
    return [{ name, hashes: [] }];
  }
  const values = typeof found.value === 'boolean' ? [] : found.value;
  return found.value === true || values.length > 0
    ? [{ name, hashes: hashesFor(scope, name, [true, ...values]) }]
    : [];
}

/** The marks that a call will leave, as far as they can be known before it runs. */
export function marksOf(
  sources: readonly MarkSource[],
  payload: Payload,
  variables: Variables<unknown>,
  faults: string[],
): Mark[] {
  const scope = scopeOf(payload);
  return sources.flatMap((source): Mark[] =>
    source.readsResult
      ? [{ name: source.name, hashes: [], awaitsResult: true }]
      : markOf(source, scope, variables, faults),
  );
}
