import type { ASTNode } from '@marcbachmann/cel-js';
import { environment } from './environment.ts';

/** The fields of these variables that an expression names, each as a path such as `['args', 'to', 'city']`. */
export function fieldsNamedIn(source: string, variables: readonly string[]): string[][] {
  return pathsIn(environment.parse(source).ast).filter(
    ([variable = '', field]) => variables.includes(variable) && field !== undefined,
  );
}

/** The fields of one variable that an expression reads. Undefined stands for a use that names none. */
export function fieldsOf(source: string, variable: string): (string | undefined)[] {
  return pathsIn(environment.parse(source).ast).flatMap(([name, field]) =>
    name === variable ? [field] : [],
  );
}

function pathsIn(part: unknown): string[][] {
  if (Array.isArray(part)) return part.flatMap(pathsIn);
  if (typeof part !== 'object' || part === null || !('op' in part)) return [];
  const node = part as ASTNode;
  const path = pathOf(node);
  return path ? [path] : pathsIn(node.args);
}

function pathOf(node: ASTNode): string[] | undefined {
  if (node.op === 'id') return [node.args];
  if (node.op !== '.' && node.op !== '[]') return undefined;
  const [owner, index] = node.args;
  const name = typeof index !== 'string' && index.op === 'value' ? index.args : index;
  return typeof name === 'string' ? pathOf(owner)?.concat(name) : undefined;
}
