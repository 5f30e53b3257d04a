// RFC 6962, section 2.1. Hashes are lowercase hex. Sizes pass 2^32, so there are no bit operations.
import { sha256 } from '@secondkey/protocol';

/** The root of the leaves from `index * 2^level`, `2^level` of them. Once complete, it never changes. */
export interface Node {
  level: number;
  index: number;
}

type Range = [start: number, end: number];
type Root = { size: number; root: string };

/** Gives the hash of each node, in order. */
type ReadNodes = (nodes: Node[]) => Promise<string[]>;

export const leafHash = (data: string) => sha256(`\0${data}`);
const nodeHash = (left: string, right: string) => sha256(Buffer.from(`01${left}${right}`, 'hex'));

/** The root over complete subtrees, given from left to right. */
export function foldRoot(hashes: readonly string[]): string {
  return hashes.length === 0 ? sha256('') : hashes.reduceRight((right, left) => nodeHash(left, right));
}

/** The right edge of a growing tree, which is all that appending and the root need. */
export class Frontier {
  size: number;
  readonly hashes: string[];

  constructor(size = 0, hashes: string[] = []) {
    this.size = size;
    this.hashes = hashes;
  }

  /** Gives the nodes that this leaf completes, by level. The first is the leaf. */
  append(leaf: string): string[] {
    const completed = [leaf];
    let top = leaf;
    for (let count = this.size++; count % 2 === 1; count = (count - 1) / 2) {
      top = nodeHash(this.hashes.pop() ?? '', top);
      completed.push(top);
    }
    this.hashes.push(top);
    return completed;
  }

  get root(): string {
    return foldRoot(this.hashes);
  }
}

/** The level of the largest complete subtree that fits into `count` leaves. */
const levelWithin = (count: number) => count.toString(2).length - 1;

/** The complete subtrees that make up the leaves from `start` up to `end`. */
function subtrees(start: number, end: number): Node[] {
  if (start === end) return [];
  const level = levelWithin(end - start);
  return [{ level, index: start / 2 ** level }, ...subtrees(start + 2 ** level, end)];
}

/** The range of leaves beside each step from a leaf up to the root. */
function siblings(index: number, start: number, end: number): Range[] {
  if (end - start === 1) return [];
  const middle = start + 2 ** levelWithin(end - start - 1);
  return index < middle
    ? [...siblings(index, start, middle), [middle, end]]
    : [...siblings(index, middle, end), [start, middle]];
}

async function rootsOf(ranges: Range[], read: ReadNodes): Promise<string[]> {
  const nodes = ranges.map(([start, end]) => subtrees(start, end));
  const hashes = await read(nodes.flat());
  return nodes.map(({ length }) => foldRoot(hashes.splice(0, length)));
}

export function proveInclusion(index: number, size: number, read: ReadNodes): Promise<string[]> {
  return rootsOf(siblings(index, 0, size), read);
}

/** The largest subtree that ends where the first `earlier` leaves do, and then the range beside each step up from it. */
function seam(earlier: number, start: number, end: number): Range[] {
  if (earlier === end) return [[start, end]];
  const middle = start + 2 ** levelWithin(end - start - 1);
  return earlier <= middle
    ? [...seam(earlier, start, middle), [middle, end]]
    : [...seam(earlier, middle, end), [start, middle]];
}

export async function proveConsistency(earlier: number, size: number, read: ReadNodes): Promise<string[]> {
  if (earlier === 0) return [];
  // A first range that is the whole earlier tree is left out, since its root is known.
  const ranges = seam(earlier, 0, size).filter(([start], step) => step > 0 || start > 0);
  return rootsOf(ranges, read);
}

export function isConsistent(earlier: Root, later: Root, proof: readonly string[]): boolean {
  if (earlier.size === 0 || earlier.size > later.size) return false;
  const [first, ...path] = seam(earlier.size, 0, later.size);
  const [shared = '', ...beside] = first?.[0] === 0 ? [earlier.root, ...proof] : proof;
  if (beside.length !== path.length) return false;
  let [old, whole] = [shared, shared];
  for (const [step, [start]] of path.entries()) {
    const hash = beside[step] ?? '';
    if (start < earlier.size) [old, whole] = [nodeHash(hash, old), nodeHash(hash, whole)];
    else whole = nodeHash(whole, hash);
  }
  return old === earlier.root && whole === later.root;
}

export function isIncluded(
  leaf: string,
  index: number,
  proof: readonly string[],
  { size, root }: Root,
): boolean {
  if (index >= size) return false;
  const path = siblings(index, 0, size);
  const climb = (hash: string, sibling: string, step: number) =>
    (path[step]?.[0] ?? 0) > index ? nodeHash(hash, sibling) : nodeHash(sibling, hash);
  return proof.length === path.length && proof.reduce(climb, leaf) === root;
}

/**
 * The root of the first `size` leaves, if they extend the `earlier` tree. It is built from the very nodes
 * that gave the earlier root, so a store that lies about any node cannot make a fork pass.
 */
export async function extendRoot(earlier: Root, size: number, read: ReadNodes): Promise<string | undefined> {
  if (size < earlier.size) return undefined;
  const split = (node: Node): Node[] => {
    const { level, index } = node;
    const straddles = index * 2 ** level < earlier.size && earlier.size < (index + 1) * 2 ** level;
    return straddles
      ? [0, 1].flatMap((half) => split({ level: level - 1, index: 2 * index + half }))
      : [node];
  };
  const nodes = subtrees(0, size).flatMap(split);
  const hashes = await read(nodes);
  const old = nodes.filter(({ level, index }) => index * 2 ** level < earlier.size).length;
  if (foldRoot(hashes.slice(0, old)) !== earlier.root) return undefined;

  const stack: { level: number; hash: string }[] = [];
  for (const [at, { level }] of nodes.entries()) {
    let top = { level, hash: hashes[at] ?? '' };
    while (stack.at(-1)?.level === top.level)
      top = { level: top.level + 1, hash: nodeHash(stack.pop()?.hash ?? '', top.hash) };
    stack.push(top);
  }
  return foldRoot(stack.map(({ hash }) => hash));
}
