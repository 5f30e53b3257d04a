// What rules about history have counted so far, and how much of it a new policy would not find.
import { canonicalJson, type JsonObject } from '@secondkey/protocol';
import type { Place } from '@secondkey/config/files';
import { fieldsOf } from './cel/fields.ts';
import type { PolicyEntry, RuleEntry } from './format.ts';
import { isPattern, matcherOf } from './matcher.ts';
import type { Policy } from './policy.ts';
import { everyTool, refOf } from './rules.ts';

/** A rule with `over` or `firstSeen`, as it is written in the entry `key`. */
export interface Counter extends Pick<RuleEntry, 'id' | 'when' | 'over' | 'firstSeen'> {
  key: string;
  ref: string;
  /** Those that its expressions read, which can change while their text does not. */
  constants: Record<Term, string>;
}

type Term = 'by' | 'sum' | 'when';

export interface LostCount {
  /** The rule of the earlier policy, as `ENTRY#ID`. */
  rule: string;
  cause: 'renamed' | 'removed' | Term | 'window' | 'firstSeen';
  message: string;
}

const nameOf = ({ key, id }: Pick<Counter, 'key' | 'id'>) => `${key}#${id}`;
const sourceOf = ({ when, over }: Pick<Counter, 'when' | 'over'>, term: Term) =>
  term === 'when' ? when : over?.[term];

export function countersIn({ tools, rules, constants }: PolicyEntry, place: Place): Counter[] {
  const constantsIn = (source?: string) =>
    canonicalJson(
      (source ? fieldsOf(source, 'constants') : []).map((name) =>
        name === undefined ? constants : (constants[name] ?? null),
      ) as JsonObject[],
    );
  const holders = new Map<string, string>();
  return [...Object.entries(tools), [everyTool, { rules }] as const].flatMap(([key, entry]) =>
    entry.rules.flatMap((rule, index) => {
      const { id, when, over, firstSeen, countsAs } = rule;
      const at = (key === everyTool ? place : place.at('tools', key)).at('rules', index);
      if (countsAs && !over) throw at.at('countsAs').error('applies only with over');
      const ref = refOf(key, rule);
      if (holders.has(ref))
        throw at.error(`goes by ${ref}, as ${holders.get(ref)} does. A count can belong to one rule only`);
      holders.set(ref, nameOf({ key, id }));
      if (!over && !firstSeen) return [];
      const read = { by: constantsIn(over?.by), sum: constantsIn(over?.sum), when: constantsIn(when) };
      return { key, id, ref, when, over, firstSeen, constants: read };
    }),
  );
}

/** What the gate has counted under `earlier` and would not find, or would find incomplete, under `later`. */
export function lostCounts(earlier: Policy, later: Policy): LostCount[] {
  const limitsOf = ({ counters }: Policy) =>
    new Map(counters.flatMap((counter) => (counter.over ? [[counter.ref, counter]] : [])));
  const [before, after] = [limitsOf(earlier), limitsOf(later)];
  const added = [...after.values()].filter(({ ref }) => !before.has(ref));
  const isForgotten = forgottenBy(earlier, later);
  return earlier.counters.flatMap((old) => {
    const kept = after.get(old.ref);
    const losses = old.over ? (kept ? changesIn(old, kept) : [endOf(old, added)]) : isForgotten(old);
    return losses.map(([cause, message]) => ({ rule: nameOf(old), cause, message }));
  });
}

type Loss = [LostCount['cause'], string];

function changesIn(old: Counter, kept: Counter): Loss[] {
  const differs = (term: Term) =>
    sourceOf(old, term)?.trim() !== sourceOf(kept, term)?.trim() ||
    old.constants[term] !== kept.constants[term];
  const losses: (Loss | false)[] = [
    differs('by') && ['by', 'Its `by` changes, so it starts from nothing wherever that gives another value.'],
    differs('sum') && ['sum', 'Its `sum` changes, and earlier calls count for what the old one gave.'],
    old.when !== undefined &&
      differs('when') && [
        'when',
        'Its `when` changes, and calls that met only the new one were not counted.',
      ],
    (kept.over?.window ?? 0) > (old.over?.window ?? 0) && [
      'window',
      'Its `window` grows, and earlier calls stop counting when the old one ends.',
    ],
  ];
  return losses.filter((loss) => loss !== false);
}

/** The heir is a guess, which only the advice rests on. */
function endOf(old: Counter, added: Counter[]): Loss {
  const likeness = ({ key, id, over }: Counter) =>
    Number(key === old.key) +
    Number(id === old.id) +
    2 * Number(over?.by === old.over?.by && over?.sum === old.over?.sum);
  const heir = added.reduce<Counter | undefined>(
    (best, each) => (best && likeness(best) >= likeness(each) ? best : each),
    undefined,
  );
  if (!heir) return ['removed', 'No rule takes over its count.'];
  const name = old.ref.startsWith(`${heir.key}#`) ? old.ref.slice(heir.key.length + 1) : `"${old.ref}"`;
  return [
    'renamed',
    `No rule takes over its count, and ${nameOf(heir)} starts from nothing. If that is the same limit, give it \`countsAs: ${name}\`.`,
  ];
}

/** Values are remembered by a tool's name and the expression's text, whichever rule or entry holds it. */
function forgottenBy(earlier: Policy, later: Policy): (old: Counter) => Loss[] {
  const rulesFor = matcherOf(later.counters.filter(({ firstSeen }) => firstSeen));
  return ({ key, firstSeen }) => {
    const applies = matcherOf([{ key }]);
    // A pattern stands for the tools that it admits by itself.
    const names = isPattern(key) || key === everyTool ? [...earlier.names, key || '*'] : [key];
    const lost = [...new Set(names)].filter(
      (name) =>
        applies(name).length > 0 &&
        earlier.tool(name) &&
        !rulesFor(name).some((rule) => rule.firstSeen === firstSeen),
    );
    if (lost.length === 0) return [];
    const tools =
      lost.length > 3 ? `${lost.slice(0, 3).join(', ')} and ${lost.length - 3} more` : lost.join(', ');
    const message = `No rule of ${tools} has \`firstSeen: ${firstSeen}\` any more. Under another expression or tool, every value is new.`;
    return [['firstSeen', message]];
  };
}
