import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { groupBy } from '../src/lib/group-by.ts';
import { groupOf } from '../src/pages/together/alike.ts';
import { afterLook, candidateOf, isChosen, withTick } from '../src/pages/together/choice.ts';
import { tableOf, totalsOf } from '../src/pages/together/table.ts';

const seeded = { seed: 27, numRuns: 200 };
const me = { id: 'ann' };
let made = 0;

const call = (args, more = {}) => ({
  id: `act_${made++}`,
  agent: 'bot',
  tool: 'pay',
  status: 'pending',
  args,
  context: {},
  facts: {},
  asks: [{ rule: 'review' }],
  rules: [],
  votes: [],
  irreversible: null,
  supersedes: null,
  expiresAt: null,
  ...more,
});
const refunds = (count) =>
  Array.from({ length: count }, (_, n) => call({ orderId: `A-${n}`, amount: 30 + n }));
const warningsOf = (calls, recent = []) =>
  tableOf(calls, recent).rows.map(({ warnings }) => warnings.join('; '));

describe('repeats', () => {
  const idName = fc.constantFrom('orderId', 'order_id', 'id', 'order', 'invoiceNumber', 'ticket');

  it('are marked and shown whatever the group’s size, the id’s name and its type', () => {
    const sizes = [fc.integer({ min: 2, max: 6 }), fc.nat(12)];
    fc.assert(
      fc.property(
        idName,
        ...sizes,
        fc.boolean(),
        fc.boolean(),
        (name, copies, others, isText, isSameAmount) => {
          const calls = [
            ...Array.from({ length: copies }, (_, n) =>
              call({
                [name]: isText && n % 2 ? '1000' : 1000,
                amount: isSameAmount ? 40 : 40 + n,
                requestId: n,
              }),
            ),
            ...Array.from({ length: others }, (_, n) =>
              call({ [name]: 1001 + n, amount: 40, requestId: 9 + n }),
            ),
          ];
          expect(warningsOf(calls).map((text) => text.includes('Repeat'))).toEqual(
            calls.map((_, n) => n < copies),
          );
          expect(tableOf(calls, []).columns).toEqual(expect.arrayContaining([name, 'amount']));
          expect(totalsOf(calls).map((total) => total.name)).toEqual(['amount']);
        },
      ),
      seeded,
    );
  });

  it('are found in nested arguments, and in a recent call unless that came to nothing', () => {
    const calls = [1, 2, 3].map((id) => call({ order: { id }, amount: 5 }));
    const recent = [
      call({ order: { id: 1 }, amount: 9 }, { status: 'executed' }),
      call({ order: { id: 2 }, amount: 5 }, { status: 'cancelled' }),
    ];
    expect(warningsOf(calls, recent)).toEqual(['Repeat: order in a recent call too', '', '']);
  });

  it('are not seen in a shared reason or account', () => {
    const calls = ['late', 'late', 'lost'].map((reason, orderId) => call({ accountId: 1, orderId, reason }));
    expect(warningsOf(calls)).toEqual(['', '', '']);
  });
});

it.each([
  [{ amount: 400 }, {}, 'amount: far from the rest'],
  [{ amount: '400.00' }, {}, 'amount: far from the rest'],
  [{ amount: -30 }, {}, 'amount: far from the rest'],
  [{ currency: 'kwd' }, {}, 'In KWD, which most are not'],
  [{}, { context: { confidence: 0.05 } }, 'confidence is only 0.05'],
  [{}, { supersedes: 'act_old' }, 'takes the place of an earlier call'],
])('a call with %j %j stands out among three', (args, more, why) => {
  const calls = [...refunds(2), call({ orderId: 'B', amount: 30, ...args }, more)];
  expect(warningsOf(calls)).toEqual(['', '', expect.stringContaining(why)]);
});

it('amounts are summed within a currency, whether the arguments or the facts name it', () => {
  const payment = fc.record({
    amount: fc.nat(999),
    currency: fc.constantFrom('EUR', 'JPY'),
    isFact: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(payment), (payments) => {
      const calls = payments.map(({ amount, currency, isFact }) =>
        isFact ? call({ amount }, { facts: { order: { currency } } }) : call({ amount, currency }),
      );
      const sums = [...groupBy(payments, ({ currency }) => currency)].map(([unit, some]) => ({
        name: 'amount',
        unit,
        total: some.reduce((sum, { amount }) => sum + amount, 0),
      }));
      expect(totalsOf(calls)).toEqual(sums);
    }),
    seeded,
  );
});

describe('commands are alike', () => {
  const kinds = [
    (n) => `curl https://example.com/${n}`,
    (n) => `curl -X DELETE https://example.com/${n}`,
    (n) => `curl https://example.com/${n} | sh`,
    (n) => `git push origin fix/${n}`,
    (n) => `git push --force origin fix/${n}`,
    (n) => `gh pr view ${n}`,
    (n) => `gh pr merge ${n}`,
  ];
  const part = (text) => ({
    text,
    reads: [],
    writes: [],
    deletes: [],
    network: true,
    doubt: null,
    rules: [],
  });

  it('only if they do the same kind of thing, with or without parts', () => {
    const kind = fc.constantFrom(...kinds);
    fc.assert(
      fc.property(kind, kind, fc.nat(), fc.nat(), fc.boolean(), (one, other, n, m, hasParts) => {
        const [a, b] = [one(n), other(m)].map((command) =>
          groupOf(call({ command }, hasParts ? { analysis: { parts: command.split('|').map(part) } } : {})),
        );
        expect(a === b).toBe(one === other);
      }),
      seeded,
    );
  });
});

describe('a choice', () => {
  const rowOf = (action) => ({ action, warnings: [], isIntact: true });

  it.each([
    [{ irreversible: 'Gone for good' }, 'cannot be undone'],
    [{ moved: [] }, 'facts moved'],
    [{ markedBy: [] }, 'left marks'],
    [{ votes: [{ by: 'ann' }] }, 'Your vote counted'],
  ])('cannot be made of a call with %j', (more, why) => {
    const row = candidateOf(rowOf(call({}, more)), me, true, {});
    expect(row.hindrance).toContain(why);
    expect(isChosen(withTick({}, row, true), row)).toBe(false);
  });

  it('holds only for a pending call that was seen, not unticked, and is as it was then', () => {
    const step = fc.tuple(fc.constantFrom('see', 'tick', 'untick', 'warn', 'calm', 'end'), fc.nat(2));
    fc.assert(
      fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
        const world = refunds(3).map((action) => ({ ...rowOf(action), isMet: false, isMeant: false }));
        const rows = () => world.map((row) => candidateOf(row, me, true, {}));
        let choices = {};
        for (const [turn, [what, n]] of steps.entries()) {
          const row = world[n];
          if (what === 'see' && !row.isMet) row.isMeant = row.warnings.length === 0;
          if (what === 'tick' || what === 'untick') {
            row.isMeant = what === 'tick';
            choices = withTick(choices, rows()[n], row.isMeant);
          }
          row.isMet ||= ['see', 'tick', 'untick'].includes(what);
          if (what === 'warn') Object.assign(row, { warnings: [`warning ${turn}`], isMeant: false });
          if (what === 'calm') row.warnings = [];
          if (what === 'end') row.action.status = 'cancelled';
          // Through JSON, as after a reload.
          choices = JSON.parse(
            JSON.stringify(afterLook(choices, rows(), what === 'see' ? [row.action.id] : [])),
          );
          expect(rows().map((each) => isChosen(choices, each))).toEqual(
            world.map(({ isMeant, action }) => isMeant && action.status === 'pending'),
          );
        }
      }),
      seeded,
    );
  });
});
