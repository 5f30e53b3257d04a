// What only the whole log can show: halts, retired keys, history rules, two admins, cover and emergencies.
import { changeToolHash, generateKey, kinds, sha256, signingKey, toTime } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { inspectLine } from '../src/inspect.ts';
import { Keyring } from '../src/keyring.ts';
import { at, deployment, id, keys, logOf, person, record, story, trusted, verify } from './forge.ts';

const causeOf = (...records) => verify(logOf(records.flat())).faults[0]?.cause;
const steps = (changes) => Object.values(story(changes));
const otherId = `act_${'b'.repeat(32)}`;
/** A second action, without the entries that the first has brought. */
const another = (changes) => steps({ ...changes, id: otherId }).slice(2);

describe('a halt', () => {
  const halt = (lifted, position, scope = {}, time = at) =>
    record(kinds.halt, {
      subject: 'halt_1',
      at: time,
      claims: { tool: null, agent: null, by: 'admin', lifted, position, ...scope },
    });
  const granted = steps({ executing: { position: 10 } });

  it.each([
    ['one that was never lifted', [halt(false, 9)]],
    ['one that was lifted a moment later', [halt(false, 9), halt(true, 11)]],
    ['one on its tool', [halt(false, 9, { tool: 'refund' })]],
    ['one on patterns', [halt(false, 9, { tool: 'ref*', agent: '*' })]],
    ['an old one, whatever its position', [halt(false, 99, {}, at - 6000)]],
  ])('is broken by a grant under %s', (_what, halts) => {
    expect(causeOf(granted, halts)).toContain('granted under halt_1');
  });

  it.each([
    ['after it', [halt(false, 11)]],
    ['and lifted before it', [halt(false, 8), halt(true, 9)]],
    ['on another tool', [halt(false, 9, { tool: 'email' })]],
    ['on a pattern of other tools', [halt(false, 9, { tool: 'refund_*' })]],
    ['on another agent', [halt(false, 9, { agent: 'other' })]],
  ])('says nothing of a grant if placed %s', (_what, halts) => {
    expect(causeOf(granted, halts)).toBeUndefined();
  });
});

describe('a retired key', () => {
  const retiring = (service, time) =>
    record(kinds.keys, {
      subject: 'keys',
      claims: { keys: {}, retired: [{ service, key: keys[service].publicKey, at: toTime(time) }] },
    });
  const [introduction, ...rest] = steps();

  it.each(['approval', 'policy', 'executor'])('of %s signs nothing dated later', (service) => {
    expect(causeOf(introduction, retiring(service, at), rest)).toBeUndefined();
    expect(causeOf(introduction, retiring(service, at - 1), rest)).toContain('had been retired');
  });

  it('has nothing appended once a later entry has found it stolen', () => {
    const found = (until) => {
      const retired = [{ service: 'approval', key: keys.approval.publicKey, at: toTime(at), until }];
      return record(kinds.keys, { subject: 'keys', claims: { keys: {}, retired } });
    };
    const keyring = new Keyring(trusted);
    const admit = (line, time = at) =>
      keyring.admit({ ...inspectLine(line, deployment), time: toTime(time) });
    const [introduced, retired, stolen, backdated] = logOf([
      introduction,
      found(),
      found(toTime(at)),
      person(),
    ]).lines;
    expect([admit(introduced), admit(retired), admit(backdated, at + 6000)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect([admit(stolen), admit(backdated, at + 6000)]).toEqual([
      undefined,
      expect.stringContaining('retired'),
    ]);
  });

  it('of audit signs no later anchor, and introduces no key', () => {
    const thief = signingKey(generateKey());
    const introducing = record(kinds.keys, {
      subject: 'keys',
      claims: { keys: { audit: [thief.publicKey] } },
    });
    expect(causeOf(introduction, retiring('audit', at))).toContain('not signed by the audit key');
    expect(
      verify(logOf([introduction, retiring('audit', at), introducing], thief)).faults[0].cause,
    ).toContain('had been retired');
  });
});

describe('a history rule', () => {
  const key = sha256('key');
  const ruled = (test, position, tripped) => ({
    verdict: { history: [{ ref: 'refund#rule', verdict: 'warn', ask: null }] },
    tests: { history: [{ ref: 'refund#rule', test }], marks: test.kind === 'firstSeen' ? [key] : [] },
    pending: { position, tripped: tripped ? ['refund#rule'] : undefined },
  });
  const over = (amount) => ({ kind: 'over', key, amount: `${amount}`, max: '100', windowMs: 60_000 });
  const firstSeen = { kind: 'firstSeen', key };
  const leftOut = `it ran as if the rule refund#rule had not tripped (${otherId})`;

  it('that limits a sum must trip once the calls that ran have filled it', () => {
    const first = steps(ruled(over(60), 1));
    expect(causeOf(first, another(ruled(over(40), 2)))).toBeUndefined();
    expect(causeOf(first, another(ruled(over(41), 2, true)))).toBeUndefined();
    expect(causeOf(first, another(ruled(over(41), 2)))).toBe(leftOut);
    expect(causeOf(steps(), another(ruled(over(101), 2)))).toBe(leftOut);
  });

  it('about a new value must trip unless a call with that value has run', () => {
    expect(causeOf(steps(ruled(firstSeen, 1, true)), another(ruled(firstSeen, 2)))).toBeUndefined();
    expect(causeOf(steps(), another(ruled(firstSeen, 2)))).toBe(leftOut);
    expect(causeOf(steps(ruled(firstSeen, 1)), another(ruled(firstSeen, 2)))).toContain('had not tripped');
  });
});

it('refuses a first grant on facts that the approval service supplied', () => {
  expect(causeOf(steps({ recheck: { repeat: true } }))).toContain('facts that the approval service supplied');
});

it('counts no cover after its end', () => {
  const coverUntil = (time) => steps({ person: { cover: { support: toTime(time) } } });
  expect(causeOf(coverUntil(at + 1))).toBeUndefined();
  expect(causeOf(coverUntil(at))).toContain('did not hold those roles');
});

describe('with two admins', () => {
  const setting = (twoAdmins, position) =>
    record(kinds.setting, { subject: 'settings', claims: { twoAdmins, position } });
  const added = (changes) => person({ id: 'new', roles: ['finance'], by: 'agent', position: 5, ...changes });
  const approving = (args, toolHash = changeToolHash) =>
    steps({
      args: { tenant: 'default', id: 'new', add: 'person', ...args },
      toolHash,
      executed: { changed: { tenant: 'default', id: 'new', revision: 1 } },
    });

  it('power that one admin gave alone is a fault, while the setting is on', () => {
    expect(causeOf(steps(), setting(true, 4), added())).toBe('new was given power without a second admin');
    expect(causeOf(steps(), setting(true, 6), added())).toBeUndefined();
    expect(causeOf(steps(), setting(true, 3), setting(false, 4), added())).toBeUndefined();
  });

  it('the change must be the one that was approved', () => {
    const rest = [setting(true, 4), added({ approvedAs: id })];
    expect(causeOf(approving({ roles: ['finance'] }), rest)).toBeUndefined();
    expect(causeOf(approving({ roles: ['support'] }), rest)).toContain('without a second admin');
    expect(causeOf(approving({ roles: ['finance'] }, sha256('tool')), rest)).toContain('no approved call');
  });
});

describe('an emergency vote', () => {
  const seat = { rule: 'review', roles: ['finance'], filledBy: null };
  const asks = (emergency) => ({ asks: [{ rule: 'review', seats: [['finance']], emergency }] });
  const offered = asks({ roles: ['support'], reviewWithinMs: 1000 });
  const voted = (demand = offered) => steps({ verdict: demand, recheck: demand, voter: { emergency: true } });
  const debt = (changes) => {
    const times = { at: toTime(at), dueAt: toTime(at + 1000) };
    const people = { tenant: 'default', by: 'support-lead', voters: ['support-lead'], reviews: [] };
    const claims = {
      action: id,
      ...times,
      ...people,
      revision: 1,
      status: 'open',
      event: 'declared',
      seats: [seat],
    };
    return record(kinds.emergency, { claims: { ...claims, ...changes } });
  };

  it('holds where policy offers it and the review is owed', () => {
    expect(verify(logOf([...voted(), debt()]))).toMatchObject({
      valid: true,
      emergencies: [{ status: 'open' }],
    });
  });

  describe.each([
    ['that names its seats', [{ rule: 'review', roles: ['finance'] }]],
    ['of the second release', undefined],
  ])('%s', (_which, skips) => {
    const vote = steps({ verdict: offered, recheck: offered, voter: { emergency: true, skips } });

    it('owes the seats that it skipped', () => expect(causeOf(vote, debt())).toBeUndefined());

    it('stands for no seat that the recheck has added', () => {
      const recheck = { asks: [{ ...offered.asks[0], seats: [['finance'], ['legal']] }] };
      const granted = steps({ verdict: offered, recheck, voter: { emergency: true, skips } });
      expect(causeOf(granted, debt())).toContain('granted without enough approvals');
    });

    it.each([
      ['no seats', { seats: [], status: 'reviewed' }],
      ['a seat of other roles', { seats: [{ ...seat, roles: ['support'] }] }],
      ['a seat of another rule', { seats: [{ ...seat, rule: 'other' }] }],
      ['a seat too many', { seats: [seat, seat] }],
      ['a review that its own voter could give', { voters: [] }],
    ])('cannot owe %s', (_what, changes) => {
      expect(causeOf(vote, debt(changes))).toContain('not what its vote skipped');
      expect(causeOf(vote, debt(), debt({ ...changes, revision: 2 }))).toContain('not what its vote skipped');
    });
  });

  it('names only seats of its verdict', () => {
    const voter = { emergency: true, skips: [{ rule: 'review', roles: [] }] };
    const vote = steps({ verdict: offered, recheck: offered, voter });
    expect(causeOf(vote, debt({ seats: [{ ...seat, roles: [] }] }))).toContain('not what its vote skipped');
  });

  it('is a fault otherwise', () => {
    expect(causeOf(voted(asks()), debt())).toContain('do not satisfy');
    expect(causeOf(voted())).toContain('no review is owed');
    expect(causeOf(voted(), debt(), debt({ action: otherId, dueAt: toTime(at) }))).toContain(
      'still owed the review',
    );
    expect(causeOf(voted(), debt({ status: 'reviewed' }))).toContain('not by people in the skipped seats');
  });
});
