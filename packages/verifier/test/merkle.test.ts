import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import {
  extendRoot,
  Frontier,
  isConsistent,
  isIncluded,
  leafHash,
  proveConsistency,
  proveInclusion,
} from '../src/merkle.ts';

const sizeMax = 40;
const leaves = Array.from({ length: sizeMax }, (_, index) => leafHash(`leaf ${index}`));
const spoil = (hash) => leafHash(hash);

/** The RFC's own recursive definition. */
function rootOf(hashes) {
  if (hashes.length === 0) return createHash('sha256').digest('hex');
  if (hashes.length === 1) return hashes[0];
  const split = 2 ** Math.ceil(Math.log2(hashes.length) - 1);
  const [left, right] = [hashes.slice(0, split), hashes.slice(split)].map(rootOf);
  return createHash('sha256').update(`01${left}${right}`, 'hex').digest('hex');
}

const readerOf = (hashes) => async (nodes) =>
  nodes.map(({ level, index }) => rootOf(hashes.slice(index * 2 ** level, (index + 1) * 2 ** level)));
const treeOf = (size) => ({ size, root: rootOf(leaves.slice(0, size)) });

it('hashes an empty leaf as RFC 6962 does', () => {
  expect(leafHash('')).toBe('6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d');
});

it('grows a tree whose root is right at every size', () => {
  const tree = new Frontier();
  for (const leaf of leaves) {
    tree.append(leaf);
    expect(tree.root).toBe(treeOf(tree.size).root);
  }
});

it('proves every leaf at every size, and refuses every damaged proof', async () => {
  for (let size = 1; size <= sizeMax; size++) {
    const tree = treeOf(size);
    for (let index = 0; index < size; index++) {
      const proof = await proveInclusion(index, size, readerOf(leaves));
      expect(isIncluded(leaves[index], index, proof, tree)).toBe(true);
      expect(isIncluded(leaves[index], index + 1, proof, tree)).toBe(false);
      const damaged = [...proof.map((hash, at) => proof.with(at, spoil(hash))), [...proof, tree.root]];
      expect(damaged.filter((bad) => isIncluded(leaves[index], index, bad, tree))).toEqual([]);
    }
  }
});

it('extends every earlier tree, and no fork of one', async () => {
  for (let size = 1; size <= sizeMax; size++) {
    for (let earlier = 0; earlier <= size; earlier++) {
      expect(await extendRoot(treeOf(earlier), size, readerOf(leaves))).toBe(treeOf(size).root);
      if (earlier === 0) continue;
      const fork = leaves.with(earlier - 1, spoil(leaves[0]));
      expect(await extendRoot(treeOf(earlier), size, readerOf(fork))).toBeUndefined();
    }
    expect(await extendRoot(treeOf(size), size - 1, readerOf(leaves))).toBeUndefined();
  }
});

it('proves that every tree extends every earlier one, and refuses every damaged proof', async () => {
  for (let size = 1; size <= 20; size++) {
    for (let count = 1; count <= size; count++) {
      const [earlier, later] = [treeOf(count), treeOf(size)];
      const proof = await proveConsistency(count, size, readerOf(leaves));
      expect(isConsistent(earlier, later, proof)).toBe(true);
      expect(isConsistent({ ...earlier, root: spoil(earlier.root) }, later, proof)).toBe(false);
      expect(isConsistent(earlier, { ...later, root: spoil(later.root) }, proof)).toBe(false);
      const damaged = [...proof.map((hash, at) => proof.with(at, spoil(hash))), [...proof, later.root]];
      expect(damaged.filter((bad) => isConsistent(earlier, later, bad))).toEqual([]);
    }
  }
});
