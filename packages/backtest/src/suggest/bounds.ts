// Conditions that hold for the calls which people approved, and for little else.
import type { Reviewed } from './reviews.ts';

const leavesMax = 32;
const textLengthMax = 200;

/** In printable ASCII, so that no text can end the string or a line of YAML, or act on a terminal. */
export function literal(value: unknown): string {
  if (typeof value === 'number') return Math.abs(value) < 2 ** 53 ? String(value) : value.toExponential();
  if (typeof value !== 'string') return JSON.stringify(value);
  const escaped = value.replace(/[^ -~]|["\\$]/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`;
  });
  return `"${escaped}"`;
}

export const listOf = (values: Iterable<unknown>) =>
  `[${[...new Set(values)].map(literal).sort().join(', ')}]`;

export interface Bounds {
  /** Calls with the same one are counted together. */
  likeness: string;
  /** Tests that all of these calls pass, and the arguments that those leave open. */
  of(calls: readonly Reviewed[], min: number): { tests: string[]; open: string[] };
}

export const kindsOf = ({ analysis }: Reviewed) => analysis?.parts.flatMap(({ kind }) => kind ?? []) ?? [];

/** Gives nothing for a call that no condition could bound. */
export const boundsOf = (call: Reviewed) => (kindsOf(call).length > 0 ? byKind(call) : byArguments(call));

/** A kind says what runs, and nothing of the files that it is pointed at. */
function byKind(call: Reviewed): Bounds | undefined {
  const kinds = kindsOf(call);
  // That kind stands for any code at all.
  if (kinds.some((kind) => kind.includes('code that the agent wrote'))) return undefined;
  const approved = `p.kind in ${listOf(kinds)}`;
  const tests = [
    `parts.exists(p, ${approved})`,
    `parts.all(p, ${approved} || !p.runs && !p.network && size(p.paths) == 0)`,
    'parts.all(p, !p.unknown && !p.destroys && !p.discards && !p.secret && p.remote != "changes")',
    'parts.all(p, size(p.writes) + size(p.deletes) + size(p.finds) == 0 && p.paths.all(f, f.inWorkspace))',
  ];
  return { likeness: approved, of: () => ({ tests, open: [] }) };
}

interface Leaf {
  path: string;
  value: unknown;
  /** An amount has a range, an id may be left open, and anything else must be the same. */
  role: 'amount' | 'id' | 'same';
}

const isId = (name: string) => /(^id|[a-z]I[dD]|[_-]id)$/.test(name);
/** Whoever gets the money or the message is never left open. */
const isParty = (path: string) =>
  /(\b|_)to(\b|_|[A-Z])/.test(path) ||
  /recipient|receiver|payee|beneficiary|dest|target|account|wallet|card|user|customer|vendor|channel|role/i.test(
    path,
  );
/** Other numbers may be names, such as a port, and what lies between two names was never approved. */
const isAmount = (name: string) =>
  /amount|total|price|cost|cents|quantity|qty|count$|percent|^sum$/i.test(name) && !/account/i.test(name);
const isField = (name: string) =>
  /^[a-z]\w*$/i.test(name) &&
  !/^(in|true|false|null|as|if|else|for|let|var|const|break|continue|function|import|loop|package|namespace|return|void|while)$/.test(
    name,
  );

/** `shape` gets the tests without which reading the leaves would be an error, and so a block. */
function leavesOf(value: unknown, path: string, name: string, shape: string[]): Leaf[] {
  if (typeof value !== 'object' || value === null) {
    const isOpen = typeof value === 'string' && isId(name) && !isParty(path) && /^[\w-]+$/.test(value);
    const isRange = typeof value === 'number' && isAmount(name) && !isId(name);
    return [{ path, value, role: isOpen ? 'id' : isRange ? 'amount' : 'same' }];
  }
  const isList = Array.isArray(value);
  const keys = isList ? Object.keys(value) : Object.keys(value).sort();
  if (path !== 'args') shape.push(`type(${path}) == ${isList ? 'list' : 'map'}`);
  shape.push(`size(${path}) == ${keys.length}`);
  return keys.flatMap((key) => {
    const step = isList ? `[${key}]` : isField(key) ? `.${key}` : `[${literal(key)}]`;
    // `has` takes no index.
    if (!isList)
      shape.push(isField(key) && !path.includes('[') ? `has(${path}${step})` : `${literal(key)} in ${path}`);
    return leavesOf((value as Record<string, unknown>)[key], path + step, key, shape);
  });
}

function byArguments({ args, analysis }: Reviewed): Bounds | undefined {
  // The same words can do something else another time, if nobody can tell what they do.
  if (
    analysis?.parts.some(
      (part) => part.doubt || part.runs || part.network || part.discards || part.secret || part.destroys,
    )
  )
    return undefined;
  const shape: string[] = [];
  const leaves = leavesOf(args, 'args', '', shape);
  if (leaves.length > leavesMax || leaves.some(({ value }) => String(value).length > textLengthMax))
    return undefined;
  // With no amount to limit it, a call on any id at all could do any harm.
  const mayOpen = leaves.some(({ role }) => role === 'amount');
  const isSame = ({ role }: Leaf) => role === 'same' || (role === 'id' && !mayOpen);
  return {
    likeness: JSON.stringify([shape, leaves.map((leaf) => (isSame(leaf) ? [leaf.value] : leaf.role))]),
    of(calls, min) {
      const all = calls.map((call) => leavesOf(call.args, 'args', '', []));
      const open: string[] = [];
      const tests = leaves.map((leaf, index) => {
        const { path, value, role } = leaf;
        const values = [...new Set(all.map((each) => each[index]?.value))];
        if (isSame(leaf) || values.length === 1) return `${path} == ${literal(value)}`;
        if (role === 'amount') {
          const sorted = values.map(Number).sort((one, other) => one - other);
          return `type(${path}) == double && ${path} >= ${literal(sorted[0])} && ${path} <= ${literal(sorted.at(-1))}`;
        }
        if (values.length < min) return `${path} in ${listOf(values)}`;
        open.push(path);
        return `type(${path}) == string && ${path}.matchesRe2("^[A-Za-z0-9_-]+$")`;
      });
      return { tests: [shape.join(' && '), ...tests], open };
    },
  };
}
