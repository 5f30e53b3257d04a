import type { ASTNode } from '@marcbachmann/cel-js';
import { didYouMean } from '@secondkey/config/files';
import { fieldOf, itemOf, noSuchField, type Shape, typeOf } from '../shape.ts';
import { compilePattern, variableNames } from './environment.ts';
import { needsPlace } from './paths.ts';
import { sqlPartsShape } from './sql.ts';

type Scope = Readonly<Partial<Record<string, Shape>>>;

const boolean: Shape = { type: 'boolean' };
const comprehensions = ['all', 'exists', 'exists_one', 'filter', 'map'];
const literalTypes: Record<string, string> = {
  bigint: 'number',
  number: 'number',
  string: 'string',
  boolean: 'boolean',
};

const sourceOf = ({ input, range }: ASTNode) => input.slice(range.start, range.end);
const textOf = (node?: ASTNode) =>
  node?.op === 'value' && typeof node.args === 'string' ? node.args : undefined;

/**
 * Follows an expression through the schemas of its variables, which CEL's own checker cannot read, and gives
 * the shape of its value. Throws on a mistake that would otherwise show only in a live call, or never.
 */
export function inspect(node: ASTNode, scope: Scope): Shape {
  switch (node.op) {
    case 'value':
      return { type: literalTypes[typeof node.args], '#written': [node.args] };
    case 'id':
      if (!scope[node.args] && variableNames.some((name) => name === node.args))
        throw new Error(`${node.args} cannot be read here`);
      return scope[node.args] ?? {};
    case '.':
    case '.?':
      return inspectField(node.args[0], node.args[1], scope);
    case '[]':
    case '[?]': {
      const [owner, index] = node.args;
      inspect(index, scope);
      const name = textOf(index);
      return name === undefined ? itemOf(inspect(owner, scope)) : inspectField(owner, name, scope);
    }
    case '!_':
      return inspectConditions([node.args], scope);
    case '&&':
    case '||':
      return inspectConditions(node.args, scope);
    case '?:':
      inspectConditions([node.args[0]], scope);
      return inspectAlike(node.args.slice(1), scope);
    case '==':
    case '!=':
    case '<':
    case '<=':
    case '>':
    case '>=':
      checkComparable(node, inspect(node.args[0], scope), inspect(node.args[1], scope));
      return boolean;
    case 'in': {
      const [member, owner] = node.args;
      const shape = inspect(owner, scope);
      checkComparable(node, inspect(member, scope), itemOf(shape));
      const name = textOf(member);
      if (name !== undefined && 'properties' in shape) inspectField(owner, name, scope);
      return boolean;
    }
    case '-_':
      return inspect(node.args, scope);
    case 'list':
      return {
        type: 'array',
        items: { ...inspectAlike(node.args, scope), '#written': node.args.map(textOf) },
      };
    case 'map':
      inspectAlike(node.args.flat(), scope);
      return { type: 'object' };
    case 'call':
      if (needsPlace(node.args[0]) && !scope['#place'])
        throw new Error(`${node.args[0]}() cannot be used here`);
      inspectAlike(node.args[1], scope);
      if (node.args[0] === 'sql') return sqlPartsShape;
      return node.args[0] === 'cents' ? { type: 'number' } : {};
    case 'rcall':
      return inspectMethod(...node.args, scope);
    default: {
      const shape = inspectAlike(node.args, scope);
      return typeOf(shape) === 'array' ? { type: 'array' } : shape;
    }
  }
}

/** What is known of the `parts` that an expression gives. Only those of SQL have a closed list of names. */
export function partsShapeOf(source = ''): Shape {
  return /^\s*sql\([^()]*\)\s*$/.test(source) ? sqlPartsShape : {};
}

export function inspectConditions(nodes: readonly ASTNode[], scope: Scope): Shape {
  for (const node of nodes) {
    const type = typeOf(inspect(node, scope)) ?? 'boolean';
    if (type !== 'boolean') throw new Error(`${sourceOf(node)} is of type ${type}, not boolean`);
  }
  return boolean;
}

/** Inspects each node, and gives the type that they share. */
function inspectAlike(nodes: readonly ASTNode[], scope: Scope): Shape {
  const types = new Set(nodes.map((node) => typeOf(inspect(node, scope))));
  return types.size === 1 ? { type: [...types][0] } : {};
}

function inspectField(owner: ASTNode, name: string, scope: Scope): Shape {
  const shape = inspect(owner, scope);
  const field = fieldOf(shape, name);
  if (!field) throw new Error(noSuchField(sourceOf(owner), shape, name));
  return field;
}

function checkComparable(node: ASTNode, left: Shape, right: Shape): void {
  const [one, other] = [typeOf(left), typeOf(right)];
  if (one && other && one !== other) throw new Error(`${sourceOf(node)} compares ${one} with ${other}`);
  if (!['==', '!=', 'in'].includes(node.op)) return;
  checkPartNames(left, right);
  checkPartNames(right, left);
}

function checkPartNames({ '#partNames': names }: Shape, { '#written': written }: Shape): void {
  if (!Array.isArray(names) || !Array.isArray(written)) return;
  const wrong: unknown = written.find((each) => typeof each === 'string' && !names.includes(each));
  if (typeof wrong !== 'string') return;
  const [word = ''] = wrong.trim().toLowerCase().split(/\s/);
  const meant = ['with', 'values', 'table'].includes(word) ? 'select' : word;
  const hint = names.includes(meant) ? `. Did you mean "${meant}"?` : didYouMean(meant, names as string[]);
  throw new Error(`no SQL part has the name "${wrong}"${hint}`);
}

function inspectMethod(name: string, receiver: ASTNode, args: readonly ASTNode[], scope: Scope): Shape {
  const shape = inspect(receiver, scope);
  const [first, ...rest] = args;
  if (name === 'matches') throw new Error('matches() can take exponential time: use matchesRe2()');
  if (name === 'matchesRe2') {
    const pattern = textOf(first);
    if (pattern === undefined) throw new Error('the pattern of matchesRe2() must be a string literal');
    compilePattern(pattern);
  } else if (first?.op === 'id' && comprehensions.includes(name)) {
    const results = rest.map((each) => inspect(each, { ...scope, [first.args]: itemOf(shape) }));
    if (shape === sqlPartsShape && name === 'filter') return shape;
    if (shape === sqlPartsShape && name === 'map') return { type: 'array', items: results.at(-1) };
  } else if (first?.op === 'id' && name === 'bind' && rest[0] && rest[1]) {
    return inspect(rest[1], { ...scope, [first.args]: inspect(rest[0], scope) });
  } else {
    inspectAlike(args, scope);
  }
  return {};
}
