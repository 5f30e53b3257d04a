// A NaN is neither above nor below any limit, so a rule that blocks would quietly miss it.
import type { ASTNode } from '@marcbachmann/cel-js';

// cel-js lets no built-in operator be replaced, and has no types for how a node is evaluated.
type Evaluate = (...args: unknown[]) => unknown;
type Node = ASTNode & { meta: { evaluate: Evaluate }; evaluate: Evaluate };

const isNode = (value: unknown): value is Node =>
  typeof value === 'object' && value !== null && 'op' in value;

const makesNumber = (node: ASTNode) =>
  ['+', '-', '*', '/', '%'].includes(node.op) || (node.op === 'call' && node.args[0] === 'double');

/** Makes each step of arithmetic in a checked expression fail, where it would give an infinity or a NaN. */
export function keepFinite(ast: unknown): void {
  if (!isNode(ast) || ast.op === 'value') return;
  for (const inner of [ast.args].flat(2)) keepFinite(inner);
  if (!makesNumber(ast)) return;
  const { evaluate } = ast.meta;
  ast.evaluate = (...args) => {
    const result = evaluate(...args);
    if (typeof result === 'number' && !Number.isFinite(result))
      throw new RangeError('the arithmetic has no finite result');
    return result;
  };
}
