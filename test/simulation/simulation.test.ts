// SECONDKEY_SIMULATION=1-500 runs those seeds, and SECONDKEY_SIMULATION=42 replays one.
import { expect, test, vi } from 'vitest';
import { promises } from './promises.ts';
import { simulate } from './simulate.ts';

vi.mock('node:timers/promises', async (original) => {
  const { between, sleep } = await import('./clock.ts');
  // A busy event loop, so that commands that come close together share a commit, and its fate.
  return { ...(await original()), setTimeout: sleep, setImmediate: () => sleep(between(1, 30)) };
});

const chosen = process.env.SECONDKEY_SIMULATION ?? (import.meta.env.MODE === 'drills' ? '1-16' : '1-3');
const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(chosen) ?? [];
const seeds = Array.from({ length: last - first + 1 }, (_, index) => Number(first) + index);
if (seeds.length === 0) throw new Error('SECONDKEY_SIMULATION takes a seed or a range, such as 42 or 1-500');

const expected = [
  ...['record', 'question', 'answer', 'request', 'reply'].map((what) => `${what} delayed`),
  'record repeated',
  'question repeated',
  'answer lost',
  'reply lost',
  ...['approval', 'policy', 'executor', 'audit'].flatMap((service) => [
    `${service} crashed before a commit`,
    `${service} crashed after a commit`,
  ]),
  'a commit lost a race',
  'a commit took the lock',
  'a guess was wrong',
  'a direct verdict',
  'executor frozen',
  'executor killed',
  'a copy had lost its run',
  'the shop knew a key',
  'wait: halted',
  'wait: budget',
  'wait: resource_busy',
  'wait: recheck_unavailable',
  ...['conflict_of_interest', 'not_a_person', 'not_a_reviewer', 'not_pending', 'payload_changed']
    .concat(
      'idempotency_conflict',
      'too_late',
      'too_many_pending',
      'unauthenticated',
      'forbidden',
      'not_rememberable',
      'passkey_required',
      'not_pinned',
      'review_overdue',
    )
    .map((code) => `refused: ${code}`),
  'pending > rejected',
  'pending > edited',
  'pending > expired',
  'pending > cancelled',
  'pending > asked_again',
  'pending > policy_rule',
  'proposed > policy_rule',
  'proposed > facts_unavailable',
  'approved > asked_again',
  'approved > facts_unsettled',
  'approved > expired',
  'approved > cancelled',
  'approved > policy_rule',
  'approved > approvals_insufficient',
  'approved > agent_disabled',
  'approved > owner_changed',
  "a second person approved an owned agent's call",

  'executing > executed',
  'executing > tool_refused',
  'executing > outcome_unclear',
  'executing > no_receipt',
  'unknown > resolved',
  'unknown > executed',

  'a later round',
  'a run was stored with its attempt',
  'a grant that was made ahead came too late, and its call ran',
  'a receipt after the end',
  'an edit ran',
  'an escalated vote ran',
  'over its limit, and ran',
  'a covered call ran',
  'two votes covered one rule',
  'a remembered approval was used up',
  'approved > no_longer_covered',
  'revoked by a person',
  'ended with its rule',

  'an approval stood on facts that had moved a little',
  'a call ran once its moved facts were approved',
  'a mail ran unasked',
  'an exposed mail ran',
  'a mail to a stranger ran',
  'a mail first asked at its claim',
  'a call with no run left a mark on another',

  ...['declared', 'acknowledged', 'flagged', 'overdue'].map((event) => `an emergency was ${event}`),
  'an emergency ran',
  'an emergency was reviewed in full',
  'review refused: not_a_reviewer',
  'pinned reviewers ran a call',
  'two admins gave a role',
  'two admins gave cover',
  'two admins enabled someone',
  'a second admin rejected a change',
  'a vote by cover ran',
  'cover ended by itself',
  'cover ended while its vote waited',
];

function statesIn({ history, snapshots, shop }) {
  const steps = history.filter(({ data }) => data.timeline);
  const ran = shop.effects.map(({ id }) => snapshots.get(id));
  const changes = [...snapshots.values()].filter(({ runBy }) => runBy === 'approval');
  const made = changes.filter(({ status }) => status === 'executed');
  const emergencies = history.flatMap(({ claims }) => (claims.event ? claims : []));
  const hasCover = ({ seats }) => seats.some(({ filledBy }) => filledBy === 'guest');
  const endings = history.filter(({ claims, data }) => claims.by === null && data.revision > 1 && data.roles);
  const mails = ran.filter(({ tool }) => tool === 'mail');
  const askedAgain = [...snapshots.values()].filter(({ code }) => code === 'asked_again');
  const found = {
    'an approval stood on facts that had moved a little': ran.some(
      ({ votes, facts, recheck }) => votes.length > 0 && facts?.order?.left > recheck.facts.order?.left,
    ),
    'a call ran once its moved facts were approved': ran.some(
      ({ moved, votes }) => moved && votes.length > 0,
    ),
    'a mail ran unasked': mails.some(({ votes }) => votes.length === 0),
    'an exposed mail ran': mails.some(({ rules }) => rules.some(({ id }) => id === 'exposed')),
    'a mail to a stranger ran': mails.some(({ rules }) => rules.some(({ id }) => id === 'stranger')),
    'a mail first asked at its claim': askedAgain.some(({ tool }) => tool === 'mail'),
    'a call with no run left a mark on another': [...snapshots.values()].some(
      ({ context, markedBy }) =>
        context.runId && markedBy?.some(({ action }) => !snapshots.get(action).context.runId),
    ),
    'an emergency ran': ran.some(({ seats }) => seats.some(({ skipped }) => skipped)),
    'an emergency was reviewed in full': emergencies.some(({ status }) => status === 'reviewed'),
    'pinned reviewers ran a call': ran.some(
      ({ tool, seats }) => tool === 'payout' && !seats.some(({ skipped }) => skipped),
    ),
    'two admins gave a role': made.some(({ args }) => args.roles),
    'two admins gave cover': made.some(({ args }) => args.cover),
    'two admins enabled someone': made.some(({ args }) => args.enable),
    'a second admin rejected a change': changes.some(({ status }) => status === 'rejected'),
    'a vote by cover ran': ran.some(hasCover),
    'cover ended by itself': endings.length > 0,
    'cover ended while its vote waited': [...snapshots.values()].some(
      ({ votes, updatedAt, status }) =>
        status !== 'executed' &&
        votes.some((vote) =>
          endings.some(
            ({ data, at }) => data.id === vote.by && at > Date.parse(vote.at) && at <= Date.parse(updatedAt),
          ),
        ),
    ),
    'a later round': steps.some(({ claims }) => claims.grant?.round > 1),
    'a grant that was made ahead came too late, and its call ran': steps.some(
      ({ claims, data, at }) =>
        claims.seal &&
        claims.grant &&
        shop.effects.some(({ id }) => id === data.id) &&
        shop.requests.every(({ id, sentAt }) => id !== data.id || sentAt > at + 10_000),
    ),
    'a receipt after the end': steps.some(({ claims, data }) => claims.receipt && data.closedBy),
    "a second person approved an owned agent's call": ran.some(({ owner }) => owner),
    'an edit ran': ran.some(({ edit }) => edit),
    'an escalated vote ran': ran.some(({ seats }) => seats.some(({ filledBy }) => filledBy === 'max')),
    'over its limit, and ran': ran.some(({ rules }) => rules.some(({ id }) => id === 'budget')),
    'a covered call ran': ran.some(({ coveredBy }) => coveredBy),
    'two votes covered one rule': ran.some(
      ({ coveredBy = [] }) => new Set(coveredBy.flatMap(({ each, action }) => (each ? action : []))).size > 1,
    ),
    'a remembered approval was used up': ran.some(({ coveredBy }) =>
      coveredBy?.some(({ use, max }) => use === max),
    ),
    'revoked by a person': history.some(({ type, claims }) => type.includes('revocation') && claims.by),
    'ended with its rule': history.some(({ type, claims }) => type.includes('revocation') && !claims.by),
  };
  return [
    ...steps.flatMap(({ data: { timeline } }) =>
      timeline.slice(0, -1).map(({ status }, index) => `${timeline[index - 1]?.status} > ${status}`),
    ),
    ...steps.map(({ data: { timeline, code, status } }) => `${timeline.at(-2)?.status} > ${code ?? status}`),
    ...emergencies.map(({ event }) => `an emergency was ${event}`),
    ...Object.keys(found).filter((state) => found[state]),
  ];
}

const reached = new Set();

test.each(seeds)('the six promises hold with SECONDKEY_SIMULATION=%i', async (seed) => {
  const run = await simulate(seed);
  for (const state of [...run.reached, ...statesIn(run)]) reached.add(state);
  for (const [promise, check] of Object.entries(promises))
    expect.soft(() => check(run), promise).not.toThrow();
});

test('a seed gives the same run again', async () => {
  const storyOf = ({ history, shop }) => [history.map(({ at, data }) => [at, data]), shop.requests];
  expect(storyOf(await simulate(seeds[0]))).toEqual(storyOf(await simulate(seeds[0])));
});

// A few seeds cannot reach everything.
if (seeds.length >= 16) {
  test('the seeds reach every fault and state that the promises are about', () => {
    expect(expected.filter((state) => !reached.has(state))).toEqual([]);
  });
}
