// Whether an approval that was given on one reading of the facts still stands on another. Pure.
import type { Place } from '@secondkey/config/files';
import {
  canonicalJson,
  type Evaluation,
  hashFacts,
  isJsonObject,
  type JsonObject,
  type Moved,
  type Payload,
  shorten,
} from '@secondkey/protocol';
import { toCel, type Variables } from './cel/environment.ts';
import { compileCondition, faultOf, isTrue } from './cel/expression.ts';
import { everyItem, presence, type Use, usesOf } from './cel/uses.ts';
import type { ToolEntry } from './format.ts';
import type { Binding, Policy, Tool } from './policy.ts';
import type { Shape } from './shape.ts';
import { variablesOf } from './variables.ts';

const movedMax = 20;
const textLengthMax = 200;

export function compileBinding(
  { facts, mayChange }: ToolEntry,
  shapes: Variables<Shape> & { facts: Shape },
  place: Place,
): Binding {
  const at = place.at('mayChange');
  if (mayChange && Object.keys(facts).length === 0) throw at.error('applies only beside facts');
  const uses = usesOf(shapes.facts);
  for (const [name, entry] of Object.entries(facts)) {
    // All of a preview is shown as what the statement would do.
    if ('preview' in entry) uses.push([name]);
    else
      uses.push(
        ...(entry.pick ?? []).map((field): Use => (entry.each ? [name, everyItem, field] : [name, field])),
      );
  }
  return {
    facts: Object.keys(facts),
    uses,
    ...(mayChange && {
      mayChange: compileCondition(mayChange, { ...shapes, seen: shapes.facts, now: {} }, at),
    }),
  };
}

/** The evaluation, saying on which reading an approval may rest: the one that reviewers saw, or only its own. */
export function bindFacts(
  policy: Policy,
  payload: Payload,
  evaluation: Evaluation,
  seen: JsonObject | null | undefined,
): Evaluation {
  const tool = policy.tool(payload.tool);
  const { facts, factsHash, verdict, evaluatedAt = '' } = evaluation;
  if (!seen || !tool || verdict === 'block') return { ...evaluation, standsFor: factsHash };

  const faults = [...(evaluation.faults ?? [])];
  const changed = tool.bindings.flatMap(({ facts: names, mayChange }) => {
    const moves = movesIn(tool, names, seen, facts);
    if (moves.length === 0 || !mayChange) return moves;
    const readings = { facts: toCel(facts), seen: toCel(seen), now: new Date(evaluatedAt) };
    const stands = mayChange({ ...variablesOf(policy, payload), ...readings });
    if ('error' in stands) faults.push(faultOf('mayChange', stands));
    return isTrue(stands) ? [] : moves;
  });
  // Reviewers may have relied on a fact that the file has since dropped, and nothing says any more that it holds.
  const dropped = Object.keys(seen).filter((name) => !tool.facts.some((source) => source.name === name));
  const moved = [...changed, ...dropped.map((fact) => ({ fact, seen: seen[fact] }))];
  if (moved.length === 0) return { ...evaluation, standsFor: hashFacts(payload, seen) };
  return {
    ...evaluation,
    standsFor: factsHash,
    moved: moved.slice(0, movedMax).map(brief),
    ...(faults.length > 0 && { faults }),
  };
}

/** What differs among the values of these facts that any entry for the tool names. */
function movesIn({ bindings }: Tool, names: readonly string[], seen: JsonObject, now: JsonObject): Moved[] {
  const uses = bindings.flatMap((binding) => binding.uses);
  const moves = names.flatMap((name) =>
    uses.flatMap(([first = everyItem, ...rest]) => {
      if (first !== name && first !== everyItem) return [];
      return differences(rest, name, partOf(seen, name), partOf(now, name));
    }),
  );
  return [...new Map(moves.map((move) => [move.fact, move])).values()];
}

const partOf = (owner: unknown, key: string): unknown =>
  typeof owner === 'object' && owner !== null && Object.hasOwn(owner, key)
    ? (owner as JsonObject)[key]
    : undefined;

/** Follows a use into both readings, and from its end on down to the values that differ. */
function differences([step, ...rest]: Use, fact: string, seen: unknown, now: unknown): Moved[] {
  if (seen === now) return [];
  const whole = [{ fact, seen, now }];
  if (step === presence) return [seen, now].some((side) => side === null || side === undefined) ? whole : [];
  const areLists = Array.isArray(seen) && Array.isArray(now);
  const areMaps = isJsonObject(seen) && isJsonObject(now);
  if (!areLists && !areMaps) return whole;

  const into = (key: string, use: Use) =>
    differences(use, areLists ? `${fact}[${key}]` : `${fact}.${key}`, partOf(seen, key), partOf(now, key));
  if (typeof step === 'string') return into(step, rest);
  if (areLists && seen.length !== now.length) return whole;
  const keys = new Set([seen, now].flatMap((side) => Object.keys(side as object)));
  // A macro over a map is given its keys, and may look up anything with them.
  return [...keys].flatMap((key) => into(key, areLists ? rest : []));
}

function brief({ fact, seen, now }: Moved): Moved {
  const cut = (text: string) => shorten(text, textLengthMax).toWellFormed();
  const kept = Object.entries({ seen, now }).flatMap(([side, value]) => {
    if (value === undefined) return [];
    const text = typeof value === 'string' ? value : canonicalJson(value);
    return [[side, text.length > textLengthMax ? cut(text) : value] as const];
  });
  return { fact: cut(fact), ...Object.fromEntries(kept) };
}
