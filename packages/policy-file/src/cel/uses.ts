// Which values of the facts the file names. Compiling any expression notes them, so no kind of expression can be missed.
import type { ASTNode } from '@marcbachmann/cel-js';
import type { Shape } from '../shape.ts';

/** Stands for each item of a list. */
export const everyItem = Symbol('every item');
/** As a last step: of this value, only whether it is there and not null. */
export const presence = Symbol('presence');
export type Use = readonly (string | typeof everyItem | typeof presence)[];

/** The variables that stand for a part of the facts. */
type Scope = ReadonlyMap<string, Use>;

const noted = new WeakMap<Shape, Use[]>();

/** All that has been compiled so far against this very shape of an entry's facts. */
export function usesOf(facts: Shape): Use[] {
  if (!noted.has(facts)) noted.set(facts, []);
  return noted.get(facts) ?? [];
}

export function noteUses(ast: ASTNode, facts: Shape | undefined): void {
  if (facts) usesOf(facts).push(...usesIn(ast, new Map(['facts', 'seen'].map((name) => [name, []]))));
}

/** `filter` is not among them, as it passes its items on whole. */
const comprehensions = ['all', 'exists', 'exists_one', 'map'];

/** Wherever it cannot tell which part of a value is read, it takes the whole. */
function usesIn(part: unknown, scope: Scope): Use[] {
  if (Array.isArray(part)) return part.flatMap((each) => usesIn(each, scope));
  if (typeof part !== 'object' || part === null || !('op' in part)) return [];
  const node = part as ASTNode;
  const path = pathOf(node, scope);
  if (path) return [path];

  if (node.op === '==' || node.op === '!=') {
    const isNull = (side: ASTNode) => side.op === 'value' && side.args === null;
    const tested = node.args.some(isNull) && node.args.map((side) => pathOf(side, scope)).find(Boolean);
    if (tested) return [[...tested, presence]];
  }
  if (node.op === 'rcall') {
    const [name, receiver, [variable, ...body]] = node.args;
    const list = pathOf(receiver, scope);
    if (list && variable?.op === 'id' && comprehensions.includes(name)) {
      const item: Use = [...list, everyItem];
      return [[...item, presence], ...usesIn(body, new Map(scope).set(variable.args, item))];
    }
  }
  return usesIn(node.args, scope);
}

function pathOf(node: ASTNode, scope: Scope): Use | undefined {
  if (node.op === 'id') return scope.get(node.args);
  if (node.op !== '.' && node.op !== '[]') return undefined;
  const [owner, index] = node.args;
  const step = typeof index !== 'string' && index.op === 'value' ? index.args : index;
  const path = pathOf(owner, scope);
  return path && (typeof step === 'string' || typeof step === 'bigint') ? [...path, `${step}`] : undefined;
}
