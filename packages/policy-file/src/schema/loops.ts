// A schema may hold itself, as a tree's does. One that applies itself to the same value again can never be checked.
import { unescape } from 'node:querystring';
import type { JsonObject } from '@secondkey/protocol';
import { isSchema, mapSubschemas } from './walk.ts';

/** Keywords whose schemas check the value itself, and not a part of it. */
const inPlace = ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentSchemas', 'dependencies'];
/** Keywords whose schemas check nothing unless a reference leads to them. */
const shelves = ['$defs', 'definitions', 'contentSchema'];

interface Node {
  path: string[];
  base: string;
  schema: JsonObject;
  inner: { keyword: string; node: Node }[];
}

/** Where a schema in the current dialect leads back to itself with no step into the value, if it does. */
export function loopIn(root: JsonObject): { path: string[]; cause: string } | undefined {
  const { top, referredTo } = index(root);
  const sameValue = (node: Node) => [
    ...node.inner.flatMap((each) => (inPlace.includes(each.keyword) ? each.node : [])),
    ...referredTo(node),
  ];
  const used = new Set([top]);
  const [open, cleared] = [new Set<Node>(), new Set<Node>()];

  // A chain of references can be longer than the stack is deep.
  for (const start of used) {
    const waiting = [start];
    for (let node = waiting.at(-1); node; node = waiting.at(-1)) {
      if (open.delete(node) || cleared.has(node)) {
        cleared.add(node);
        waiting.pop();
        continue;
      }
      open.add(node);
      for (const each of node.inner) if (!shelves.includes(each.keyword)) used.add(each.node);
      for (const next of sameValue(node)) {
        if (!open.has(next)) waiting.push(next);
        else {
          const cause = `the schema at ${['#', ...next.path].join('/')} leads back to itself for the same value, so its check would never end`;
          return { path: node.path, cause };
        }
      }
    }
  }
  return undefined;
}

function index(root: JsonObject): { top: Node; referredTo: (node: Node) => Node[] } {
  const nodes = new Map<unknown, Node>();
  const named = new Map<string, Node>();
  const dynamic = new Map<string, Node[]>();

  function add(schema: JsonObject, outer: string, path: string[]): Node {
    const { $id, $anchor, $dynamicAnchor } = schema;
    const base = typeof $id === 'string' ? addressOf($id, outer).document : outer;
    const node: Node = { path, base, schema, inner: [] };
    nodes.set(schema, node);
    if (!named.has(base)) named.set(base, node);
    for (const name of [$anchor, $dynamicAnchor])
      if (typeof name === 'string') named.set(`${base}#${name}`, node);
    if (typeof $dynamicAnchor === 'string')
      dynamic.set(`#${$dynamicAnchor}`, [...(dynamic.get(`#${$dynamicAnchor}`) ?? []), node]);
    mapSubschemas(schema, (inner, steps) =>
      node.inner.push({ keyword: steps[0] ?? '', node: add(inner, base, [...path, ...steps]) }),
    );
    return node;
  }

  function find(ref: string, base: string): Node | undefined {
    const { document, fragment } = addressOf(ref, base);
    if (/^[^/]/.test(fragment)) return named.get(`${document}#${fragment}`);
    const start = named.get(document);
    const steps = fragment === '/' ? [] : fragment.split('/').slice(1).map(unescaped);
    const found = steps.reduce<unknown>((owner, step) => Object(owner)[step], start?.schema);
    // A pointer can lead into data, such as a default.
    return isSchema(found) ? (nodes.get(found) ?? add(found, document, steps)) : undefined;
  }

  const top = add(root, 'schema:/args', []);
  return {
    top,
    referredTo: ({ schema: { $ref, $dynamicRef }, base }) => [
      ...(typeof $ref === 'string' ? [find($ref, base) ?? []].flat() : []),
      // Ajv takes one that it cannot place for the root.
      ...(typeof $dynamicRef === 'string' ? (dynamic.get($dynamicRef) ?? [top]) : []),
    ],
  };
}

function addressOf(ref: string, base: string): { document: string; fragment: string } {
  const [place = '', fragment = ''] = ref.split(/#(.*)/s);
  return { document: place === '' ? base : (URL.parse(place, base)?.href ?? place), fragment };
}

const unescaped = (step: string) => unescape(step).replaceAll('~1', '/').replaceAll('~0', '~');
