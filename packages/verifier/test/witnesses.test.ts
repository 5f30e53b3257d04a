import { toTime } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  checkVouching,
  formatTree,
  Frontier,
  isQuorum,
  leafHash,
  proveConsistency,
  signNote,
} from '../src/index.ts';
import { parseWitnessPolicy } from '../src/witnesses/policy.ts';
import { at as now, keys } from './forge.ts';
import { makeWitness } from './witnesses.ts';

const [a, b, c] = ['a', 'b', 'c'].map((name) => makeWitness(name));
const listed = `${a.line}\n${b.line}\n${c.line}\n`;
const parse = (text) => parseWitnessPolicy(text, 'FILE');
const policy = parse(`${listed}group most 2 a b c\nquorum most\n`);

describe('a file of witnesses', () => {
  it('reads the same with comments, tabs, a log and Windows line ends', () => {
    const text = `# Ours\nlog KEY\n\n ${listed.replaceAll(' ', ' \t')}group most 2 a b c \nquorum most`;
    expect(parse(text.replaceAll('\n', '\r\n'))).toEqual(policy);
  });

  it('counts nested groups', () => {
    const nested = parse(`${listed}group either any b c\ngroup both all a either\nquorum both`);
    fc.assert(
      fc.property(fc.subarray(['a', 'b', 'c']), (names) => {
        const present = nested.witnesses.filter(({ name }) => names.includes(name));
        expect(isQuorum(nested, present)).toBe(names.includes('a') && names.length > 1);
      }),
      { seed: 1 },
    );
  });

  it.each([
    ['', 'FILE needs a line `quorum NAME`'],
    ['quorum none', 'line 4: a quorum of none'],
    ['quorum a\nquorum b', 'line 5: there is a quorum already'],
    ['quorum d', 'no earlier line defines d'],
    ['group g 2 a a', 'a is in a group already'],
    ['group g 0 a b', 'a number from 1 to 2'],
    ['group g 3 a b', 'a number from 1 to 2'],
    ['group g two a b', 'a number from 1 to 2'],
    ['group a any b', 'the name a is taken'],
    [`witness d ${a.vkey}`, 'the same key'],
    [makeWitness('d', 6).line, 'not for Ed25519 cosignatures'],
    [makeWitness('d').line.slice(0, -4), 'not copied whole'],
    ['quorum a # ours', 'a comment needs a line of its own'],
    ['witnesses: []', 'write `witness NAME KEY [URL]`'],
  ])('names what is wrong (%#)', (text, cause) => {
    expect(() => parse(listed + text)).toThrow(cause);
  });
});

describe('a quorum', () => {
  const origin = 'secondkey/test';

  /** A log whose entries from `forkAt` on are not the true ones. */
  function logOf(size, forkAt = Infinity) {
    const tree = new Frontier();
    const completed = Array.from({ length: size }, (_, seq) =>
      tree.append(leafHash(`${seq} ${seq >= forkAt}`)),
    );
    const read = async (nodes) =>
      nodes.map(({ level, index }) => completed[(index + 1) * 2 ** level - 1][level]);
    return { tree: { origin, size, root: tree.root }, read };
  }

  /** The witnesses saw `seen` true entries, and the audit key's holder presents `size` entries. */
  async function check({
    kind = 'export',
    size = 10,
    seen = 10,
    forkAt,
    needed = size,
    by = [a, b],
    at = now,
    key = keys.audit,
    ...more
  }) {
    const text = formatTree(logOf(seen).tree);
    const checkpoint =
      signNote(text, origin, key) + by.map((each, index) => each.cosign(text, at - index * 1000)).join('');
    const later = Math.max(size, seen);
    const consistency = await proveConsistency(Math.min(size, seen), later, logOf(later, forkAt).read);
    const cosigned = { checkpoint, consistency, ...more };
    const { tree } = logOf(size, forkAt);
    return checkVouching(policy, { kind, tree, needed, auditKeys: [keys.audit.publicKey], cosigned }, now);
  }

  it('says who vouches for how many entries, as of the time when enough of them did', async () => {
    const [first, second] = [toTime(now), toTime(now - 1000)];
    const by = [
      { name: 'a', time: first },
      { name: 'b', time: second },
    ];
    expect(await check({})).toEqual({ witnessed: { entries: 10, asOf: second, by, notBy: ['c'] } });
  });

  it.each([
    { kind: 'proof', seen: 13 },
    { kind: 'proof', seen: 7, needed: 7 },
    { at: now - 86_400_000 },
    { kind: 'live', shortfall: { cause: 'down', isFork: false } },
  ])('holds with %j', async (changes) => {
    expect(await check(changes)).toEqual({
      witnessed: expect.objectContaining({ entries: changes.seen ?? 10 }),
    });
  });

  it.each([
    ['stripped', { checkpoint: null }, 'lacking', 'no cosignatures'],
    ['one witness twice', { by: [a, a] }, 'lacking', 'no quorum'],
    ["a stranger under a witness's name", { by: [a, makeWitness('b')] }, 'lacking', 'b does not fit its key'],
    [
      'signatures of another tree',
      { by: [a, { cosign: (text, at) => b.cosign(`${text}x\n`, at) }] },
      'lacking',
      'no quorum',
    ],
    ['dated ahead', { at: now + 3_600_000 }, 'lacking', 'no quorum'],
    ['rewritten after an old checkpoint', { seen: 6, forkAt: 6 }, 'lacking', 'entries 6 to 9'],
    ['a proof past the checkpoint', { kind: 'proof', seen: 6, needed: 7 }, 'lacking', 'entries 6 to 6'],
    ['rolled back', { kind: 'live', at: now - 600_000 }, 'lacking', 'may be rolled back'],
    ['refused', { shortfall: { cause: 'a has more', isFork: true } }, 'contradicted', 'a has more'],
    ['cut', { seen: 11 }, 'contradicted', 'only 10 are here'],
    ['rewritten', { forkAt: 9 }, 'contradicted', 'another history'],
    ['rewritten and grown', { seen: 6, forkAt: 5 }, 'contradicted', 'another history'],
    ['a made-up proof', { kind: 'proof', seen: 13, forkAt: 5 }, 'contradicted', 'another history'],
    ["another log's key", { key: keys.policy }, 'contradicted', 'audit key'],
  ])('fails: %s', async (_, changes, witnesses, cause) => {
    expect((await check(changes)).fault).toEqual({ witnesses, cause: expect.stringContaining(cause) });
  });
});
