import { limits } from '@secondkey/protocol';
import {
  type Alias,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  type YAMLMap,
} from 'yaml';
import type { FileError, Path } from './place.ts';
import type { Steps } from './steps.ts';

/** What aliases may add to a file, in characters. */
const repeatedMax = 2 * 2 ** 20;

export const leadingBang = 'YAML reads a leading ! as a tag: put the whole value in quotes';

/** Sees each number, under its keys. */
export type Adjust = (number: number, keys: readonly string[]) => number;
export type Fail = (offset: number, problem: string) => FileError;

/** How a value is written, for whoever tells a person to change it. */
export interface Spelling {
  /** The same for every path that leads to the same text. */
  offset: number;
  /** It is reached through an alias or a `<<`, so its text is somewhere else. */
  isBorrowed: boolean;
  hasAnchor: boolean;
  /** Another map takes its keys with `<<`. */
  isMerged: boolean;
  /** It is in braces or brackets. */
  isFlow: boolean;
}

/** Turns nodes into values in one pass, and keeps what is needed to find a node again. */
export class Reading {
  readonly #fail: Fail;
  readonly #adjust: Adjust | undefined;
  /** Without `read`, the anchor's own value is still being read. */
  readonly #anchors = new Map<string, { node: Node; read?: { value: unknown; size: number } }>();
  readonly #targets = new Map<Alias, Node>();
  readonly #pairs = new Map<YAMLMap, Map<string, Pair>>();
  readonly #bases = new Map<YAMLMap, unknown[]>();
  readonly #merged = new Set<unknown>();
  readonly #keys: string[] = [];
  #size = 0;
  #repeated = 0;
  #count = 0;

  constructor(fail: Fail, adjust: Adjust | undefined) {
    this.#fail = fail;
    this.#adjust = adjust;
  }

  *valueOf(node: unknown, depth: number): Steps<unknown> {
    if (!isNode(node)) return null;
    if (++this.#count % 1024 === 0) yield;
    if (isScalar(node) && typeof node.value === 'number' && this.#adjust)
      node.value = this.#adjust(node.value, this.#keys);
    const problem =
      depth > limits.nestingMax ? `it is nested over ${limits.nestingMax} levels deep` : nodeProblem(node);
    if (problem) throw this.#failAt(node, problem);
    if (isAlias(node)) return this.#repeat(node);

    const before = this.#size;
    const anchor: { node: Node; read?: { value: unknown; size: number } } = { node };
    if (node.anchor) this.#anchors.set(node.anchor, anchor);
    this.#size += 4 + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    const value = isScalar(node)
      ? node.value
      : isMap(node)
        ? yield* this.#map(node, depth + 1)
        : yield* this.#list(node.items, depth + 1);
    anchor.read = { value, size: this.#size - before };
    return value;
  }

  /** Where the key or item at `path` starts or, if there is none, the nearest one that holds it. */
  offsetOf(node: unknown, path: Path): number {
    let offset = 0;
    for (const step of path) {
      if (isAlias(node)) node = this.#targets.get(node);
      const pair = isMap(node) ? this.#pairs.get(node)?.get(String(step)) : undefined;
      const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
    }
    return offset;
  }

  /** Undefined if nothing is at `path`. */
  spellingOf(node: unknown, [step, ...rest]: Path, isBorrowed = false): Spelling | undefined {
    const target = this.#resolved(node);
    if (!isNode(node) || !isNode(target)) return undefined;
    isBorrowed ||= isAlias(node);
    if (step === undefined)
      return {
        offset: target.range?.[0] ?? 0,
        isBorrowed,
        hasAnchor: Boolean(node.anchor),
        isMerged: this.#merged.has(target),
        isFlow: isCollection(target) && Boolean(target.flow),
      };
    if (isSeq(target)) return this.spellingOf(target.items[Number(step)], rest, isBorrowed);
    if (!isMap(target)) return undefined;
    const pair = this.#pairs.get(target)?.get(String(step));
    if (pair) return this.spellingOf(pair.value, rest, isBorrowed);
    const base = this.#bases.get(target)?.find((each) => this.spellingOf(each, [step]));
    return this.spellingOf(base, [step, ...rest], true);
  }

  #resolved(node: unknown): unknown {
    return isAlias(node) ? this.#targets.get(node) : node;
  }

  *#list(nodes: unknown[], depth: number): Steps<unknown[]> {
    const items: unknown[] = [];
    for (const node of nodes) items.push(yield* this.valueOf(node, depth));
    return items;
  }

  *#map(node: YAMLMap, depth: number): Steps<object> {
    const fields = new Map<string, unknown>();
    const pairs = new Map<string, Pair>();
    this.#pairs.set(node, pairs);
    for (const pair of node.items) {
      // The composer has refused any key that is not text.
      const key = ((yield* this.valueOf(pair.key, depth)) ?? '') as string;
      if (pairs.has(key)) throw this.#failAt(pair.key, 'duplicate key: it is already set above');
      pairs.set(key, pair);
      this.#keys.push(key);
      const value = yield* this.valueOf(pair.value, depth);
      this.#keys.pop();
      if (key !== '<<' || !isScalar(pair.key) || pair.key.type !== 'PLAIN') fields.set(key, value);
      else this.#merge(node, pair, value, fields);
    }
    return Object.fromEntries(fields);
  }

  #merge(map: YAMLMap, { key, value: written }: Pair, value: unknown, fields: Map<string, unknown>): void {
    const named = this.#resolved(written);
    const bases = isSeq(named) ? named.items : [named];
    this.#bases.set(map, bases);
    for (const base of bases) this.#merged.add(this.#resolved(base));
    for (const base of [value].flat()) {
      if (typeof base !== 'object' || base === null || Array.isArray(base))
        throw this.#failAt(key, '<< takes a map, or a list of maps');
      for (const [name, field] of Object.entries(base)) if (!fields.has(name)) fields.set(name, field);
    }
  }

  #repeat(alias: Alias): unknown {
    const { node, read } = this.#anchors.get(alias.source) ?? {};
    if (!node) throw this.#failAt(alias, `no anchor &${alias.source} is set above`);
    if (!read) throw this.#failAt(alias, `*${alias.source} is circular: it stands inside its own anchor`);
    this.#size += read.size;
    if ((this.#repeated += read.size) > repeatedMax)
      throw this.#failAt(alias, `aliases repeat over ${repeatedMax / 2 ** 20} MiB of the file`);
    this.#targets.set(alias, node);
    return read.value;
  }

  #failAt(node: unknown, problem: string): FileError {
    return this.#fail((isNode(node) && node.range?.[0]) || 0, problem);
  }
}

function nodeProblem(node: Node): string | undefined {
  // Both are valid YAML that drops an operator: `! has(x)` would be read as `has(x)`.
  if (node.tag === '!') return leadingBang;
  if (node.anchor?.startsWith('&')) return 'YAML reads a leading && as an anchor: remove it';
  if (node.tag && /:(omap|pairs|set)$/.test(node.tag))
    return `JSON has nothing like ${node.tag}: write a plain list or map`;
  // In `{ amount: 1,200 }`, YAML sees the number 1 and a key 200.
  const bare = isMap(node) && node.flow ? node.items.find(({ value }) => value === null) : undefined;
  if (bare)
    return `"${String(bare.key)}" has no value. Inside { }, a comma ends a value unless it is in quotes`;
  if (isScalar(node) && typeof node.value === 'number' && /^[-+]?0\d/.test(node.source ?? '')) {
    return `YAML reads ${node.source} as ${node.value}: put it in quotes, or drop the leading zero`;
  }
  if (
    isScalar(node) &&
    typeof node.value === 'number' &&
    !(Math.abs(node.value) <= Number.MAX_SAFE_INTEGER)
  ) {
    return `${node.source} is not a number between -2^53 and 2^53`;
  }
  return undefined;
}
