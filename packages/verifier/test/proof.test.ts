import { expect, it } from 'vitest';
import { checkProof, Frontier, leafHash, proveInclusion, signProof } from '../src/index.ts';
import { id, keys, logOf, story, trusted } from './forge.ts';

/** A proof of a whole log, as someone who holds every key could make it. */
async function proofOf(records) {
  const { lines, anchors } = logOf(records);
  const tree = new Frontier();
  const completed = lines.map(({ entry }) => tree.append(leafHash(entry)));
  const read = async (nodes) =>
    nodes.map(({ level, index }) => completed[(index + 1) * 2 ** level - 1][level]);
  const entries = await Promise.all(
    lines.map(async (line, seq) => ({ ...line, inclusion: await proveInclusion(seq, lines.length, read) })),
  );
  return { format: 'secondkey.proof.v1', action: id, anchor: anchors[0].note, entries };
}

const check = (proof) => checkProof(signProof(proof, keys.audit), trusted);
const failsWith = (cause) => ({ valid: false, faults: [{ cause: expect.stringContaining(cause) }] });
const honest = await proofOf(Object.values(story()));

it('accepts an approved execution', () => {
  expect(check(honest)).toMatchObject({ valid: true, story: { actions: [{ id, status: 'executed' }] } });
});

it.each([
  [
    { approved: { status: 'pending', vote: undefined, seal: undefined } },
    'an execution that nobody approved',
  ],
  [{ approved: { vote: undefined }, seal: { voters: [] } }, 'do not satisfy the verdict'],
  [{ recheck: { standsFor: 'f'.repeat(64) } }, 'facts that had moved'],
  [{ verdict: { factsHash: 'f'.repeat(64) } }, 'shows other facts'],
  [{ payload: { recheck: { facts: { rows: 100 } } } }, 'shows other facts'],
  [{ person: { roles: ['finance'] } }, 'did not hold those roles'],
])('refuses a well-anchored proof with %j', async (changes, cause) => {
  expect(check(await proofOf(Object.values(story(changes))))).toMatchObject(failsWith(cause));
});

it("does not rest on the audit service's signature alone", () => {
  const { entries } = honest;
  const last = entries.at(-1);
  for (const [changes, cause] of [
    [{ entries: entries.toSpliced(5, 1) }, 'revision 3 is missing'],
    [{ entries: entries.with(-1, { ...last, body: null }) }, 'its body is gone'],
    [{ entries: entries.with(-1, { ...last, inclusion: entries[0].inclusion }) }, 'does not cover it'],
    [{ anchor: honest.anchor.replace('time 2', 'time 1') }, 'anchor is not signed'],
    [{ action: `act_${'b'.repeat(32)}` }, 'it is not about'],
  ]) {
    expect(check({ ...honest, ...changes })).toMatchObject(failsWith(cause));
  }
  expect(checkProof(signProof(honest, keys.approval), trusted)).toMatchObject(
    failsWith('audit service signed'),
  );
});
