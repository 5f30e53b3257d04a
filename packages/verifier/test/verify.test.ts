import {
  canonicalJson,
  generateKey,
  hashFacts,
  kinds,
  sha256,
  signingKey,
  toTime,
} from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { logOrigin, parseVerifierKey, verifierKey } from '../src/index.ts';
import { at, divided, divisions, keys, logOf, person, record, story, verify } from './forge.ts';

const honest = Object.values(story());
const stranger = signingKey(generateKey());
const firstCause = (records) => verify(logOf(records)).faults[0]?.cause;

it('accepts an honest log, however its steps are divided and in whatever order its records arrived', () => {
  const [first] = honest;
  const orders = fc.constantFrom(...divisions).chain((joins) => {
    const rest = divided(story(), joins).slice(1);
    return fc.shuffledSubarray(rest, { minLength: rest.length });
  });
  fc.assert(
    fc.property(orders, (order) => {
      expect(verify(logOf([first, ...order]))).toMatchObject({
        valid: true,
        actions: 1,
        unanchored: 0,
        inFlight: 0,
      });
    }),
    { seed: 1, numRuns: 100 },
  );
});

it.each([
  ['policy let the approval stand', { standsFor: hashFacts({ salt: 's' }, {}) }],
  ['an earlier release did not compare them', {}],
])('accepts other facts at the recheck where %s', (_why, claims) => {
  expect(
    firstCause(Object.values(story({ recheck: { factsHash: sha256('now'), ...claims } }))),
  ).toBeUndefined();
});

it('writes entries as RFC 8785 JSON', () => {
  for (const { entry } of logOf(honest).lines) expect(canonicalJson(JSON.parse(entry))).toBe(entry);
});

it('catches any one changed character of an entry, a body or an anchor', () => {
  const { lines, anchors } = logOf(honest);
  const flip = (text, place) => {
    const index = place % text.length;
    return text.slice(0, index) + (text[index] === '1' ? '2' : '1') + text.slice(index + 1);
  };
  fc.assert(
    fc.property(fc.nat(lines.length - 1), fc.constantFrom('entry', 'body'), fc.nat(), (seq, part, place) => {
      const changed = lines.with(seq, { ...lines[seq], [part]: flip(lines[seq][part], place) });
      expect(verify({ lines: changed, anchors }).valid).toBe(false);
      expect(verify({ lines, anchors: [{ ...anchors[0], note: flip(anchors[0].note, place) }] }).valid).toBe(
        false,
      );
    }),
    { seed: 2, numRuns: 200 },
  );
});

describe('a log that is well chained, signed and anchored', () => {
  const twoSeats = { asks: [{ rule: 'large', seats: [['support'], ['finance']] }] };
  it.each([
    [{ verdict: twoSeats }, 'do not satisfy the verdict'],
    [{ verdict: { verdict: 'block' } }, 'do not satisfy the verdict'],
    [{ verdict: { payloadHash: sha256('other') } }, 'rests on no verdict'],
    [{ approved: { vote: undefined } }, 'a vote that was not cast'],
    [{ approved: { seal: undefined } }, 'do not go together'],
    [{ payload: { args: { amount: 900 } } }, 'another payload'],
    [{ person: { roles: ['finance'] } }, 'did not hold those roles'],
    [{ person: { kind: 'agent' } }, 'did not hold those roles'],
    [{ person: { disabled: true } }, 'did not hold those roles'],
    [{ seal: { expiresAt: toTime(at) } }, 'seal had expired'],
    [{ recheck: twoSeats }, 'without enough approvals'],
    [{ recheck: { toolHash: sha256('other') } }, 'without a fresh recheck'],
    [{ recheck: { factsHash: sha256('now'), standsFor: sha256('now') } }, 'facts that had moved'],
    [{ recheck: { standsFor: sha256('now') }, seal: { factsHash: sha256('now') } }, 'names other facts'],
    [{ grant: { voters: [] } }, 'without enough approvals'],
    [{ executing: { grant: undefined } }, 'nobody granted'],
    [{ receipt: { claim: sha256('other') } }, 'nobody granted'],
    [{ receipt: { outcome: 'failed' } }, 'receipt says otherwise'],
  ])('fails with %j, however its steps are divided among revisions', (changes, cause) => {
    for (const joins of divisions) expect(firstCause(divided(story(changes), joins))).toContain(cause);
  });

  it.each(['person', 'proposed', 'pending', 'approved', 'executing', 'receipt'])(
    'fails without its %s step',
    (step) => {
      const { [step]: _, ...rest } = story();
      expect(verify(logOf(Object.values(rest)))).toMatchObject({
        valid: false,
        faults: [{ entry: expect.any(Number) }],
      });
    },
  );

  it('fails with a vote under roles that had been taken away', () => {
    expect(
      firstCause([honest[0], person({ revision: 2, roles: [] }, at - 60_000), ...honest.slice(1)]),
    ).toContain('did not hold');
  });

  it('fails with a second execution, and takes a late receipt of the first', () => {
    expect(firstCause([...honest, story().executing])).toContain('already ended');
    expect(firstCause([...honest, story({ receipt: { claim: sha256('other') } }).receipt])).toContain(
      'nobody granted',
    );
    expect(
      firstCause([...honest, story().receipt, story({ executed: { revision: 6 } }).executed]),
    ).toBeUndefined();
  });

  it('fails with a key that the audit key did not introduce', () => {
    const forged = record(kinds.setAside, { claims: { count: 1 } }, stranger);
    expect(verify(logOf([...honest, forged])).faults[0]).toEqual({
      entry: honest.length,
      cause: expect.stringContaining('not trusted'),
    });
    expect(verify(logOf(honest, stranger)).faults).toEqual([
      { anchor: 'anchor', cause: 'it is not signed by the audit key' },
    ]);
  });
});

it('takes a receipt that has overtaken its grant only until it is anchored', () => {
  const { executing: _, executed: __, ...rest } = story();
  const log = logOf(Object.values(rest));
  expect(verify({ ...log, anchors: [] })).toMatchObject({ valid: true, inFlight: 1 });
  expect(verify(log).valid).toBe(false);
});

it('reads back a verifier key, and refuses a mistyped one', () => {
  const { publicKey } = keys.audit;
  const text = verifierKey(logOrigin('a+b@c'), publicKey);
  expect(parseVerifierKey(text)).toEqual({ deployment: 'a+b@c', publicKey });
  expect(parseVerifierKey(text.replace('secondkey/a', 'secondkey/b'))).toBeUndefined();
});

it.each([
  [{ mode: 'COMPLIANCE', until: toTime(at + 1) }, []],
  [{ mode: 'COMPLIANCE', until: toTime(at) }, ['anchor']],
  [{ mode: 'GOVERNANCE', until: toTime(at + 1) }, ['anchor']],
  [null, ['anchor']],
])('counts entries as anchored only under a lock that holds: %j', (lock, weakAnchors) => {
  const { lines, anchors } = logOf(honest);
  expect(verify({ lines, anchors: [{ ...anchors[0], lock }] }, at)).toMatchObject({
    weakAnchors,
    unanchored: weakAnchors.length * lines.length,
  });
});

it('reports the time for which entries waited too long for a locked anchor', () => {
  const hourMs = 3_600_000;
  const { lines, anchors } = logOf(honest);
  const lock = { mode: 'COMPLIANCE', until: toTime(at + 1) };
  const storedAfter = (hours) => ({ ...anchors[0], lock, storedAt: toTime(at + hours * hourMs) });
  const periods = (...stored) => verify({ lines, anchors: stored }, at).unanchoredPeriods;
  const late = [{ from: toTime(at), to: toTime(at + 25 * hourMs), entries: lines.length }];
  expect(periods(storedAfter(24))).toEqual([]);
  expect(periods(storedAfter(25))).toEqual(late);
  expect(periods({ ...storedAfter(1), lock: null }, storedAfter(25))).toEqual(late);
});

it('catches an execution that nobody approved', () => {
  const unsealed = story({ approved: { status: 'pending', vote: undefined, seal: undefined } });
  expect(firstCause(Object.values(unsealed))).toContain('an execution that nobody approved');
});
