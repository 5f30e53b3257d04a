import { limits } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import * as rules from '../src/index.ts';

const hour = 3_600_000;
const scopeOf = (runId, agent = 'bot') => rules.scopeOf({ tenant: 'shop', agent, context: { runId } });
const [one, two, unnamed] = ['one', 'two', undefined].map((runId) => scopeOf(runId));
const mark = (name, ...hashes) => ({ name, hashes });
const awaited = (name) => ({ ...mark(name), awaitsResult: true });

function desk() {
  const store = { marks: new Map() };
  const test = (more) => ({ kind: 'marks', scope: one, action: 'own', after: [], without: null, ...more });
  return {
    store,
    test,
    leave: (id, leaves, scope = one, at = 0) =>
      rules.leaveMarks(store, { scope, leaves }, { id, tool: 'read' }, at),
    confirm: (id, leaves, scope = one) => rules.confirmMarks(store, { scope, leaves }, id, 0),
    trips: (more, at = 0) => rules.tripsOnMarks(store, test(more), at),
    left: (...after) =>
      rules.leftFor(store, test({ after }), 0).map(({ action, mark }) => `${action} ${mark}`),
    values: () => store.marks.get(one.run).values.map(({ action, hashes }) => [action, ...hashes]),
  };
}

it.each([
  ['the same run', one, one, true],
  ['another run', two, one, false],
  ['another agent', scopeOf('one', 'other'), one, false],
  ['a call of no run', unnamed, one, true],
  ['any run, for a call of none', two, unnamed, true],
])('whether a mark counts that was left by %s', (_whom, leftIn, scope, counts) => {
  const { leave, trips } = desk();
  leave('a', [mark('web')], leftIn);
  expect(trips({ scope, after: ['web'] })).toBe(counts);
});

it('a blank `runId` names no run', () => {
  expect(scopeOf(' ')).toEqual({ agent: one.agent, run: null });
  expect(scopeOf('one')).toEqual(one);
});

it('`after` needs every mark that it names, from other calls', () => {
  const { leave, trips, left } = desk();
  leave('a', [mark('web'), mark('mail')]);
  leave('a', [mark('web')]);
  leave('own', [mark('secret')]);
  expect(left('web', 'secret')).toEqual(['a web']);
  expect([trips({ after: ['web', 'mail'] }), trips({ after: ['web', 'secret'] })]).toEqual([true, false]);
});

it('a rule on marks is tried anew each time that history is settled', () => {
  const { store, leave, test } = desk();
  const history = [{ ref: 'leak', test: test({ after: ['web'] }) }];
  const first = rules.settleHistory(store, history, 0);
  leave('a', [mark('web')]);
  expect([first.tripped, rules.settleHistory(store, history, 0, first).tripped]).toEqual([[], ['leak']]);
});

it('marks last from the latest call of their run, and are not revived', () => {
  const { store, leave, trips } = desk();
  const holdsAround = (end) => [end - 1, end].map((at) => trips({ after: ['web'] }, limits.marksKeptMs + at));
  leave('a', [mark('web')], one, 1);
  expect(holdsAround(hour)).toEqual([true, false]);
  rules.renewMarks(store, one, hour + 1);
  // By a clock that is behind.
  rules.renewMarks(store, one, 0);
  leave('b', [mark('mail')]);
  expect(holdsAround(2 * hour)).toEqual([true, false]);
  rules.renewMarks(store, one, limits.marksKeptMs + 2 * hour);
  expect(holdsAround(2 * hour)).toEqual([true, false]);
});

it('a call that changes no marks writes no row', () => {
  const { store, leave, confirm } = desk();
  leave('a', [mark('web')], one, 1);
  store.marks.set = () => expect.unreachable();
  leave('b', []);
  confirm('a', [mark('web')]);
  confirm('c', [mark('web', 'x')], unnamed);
  rules.renewMarks(store, one, hour);
  rules.forgetValues(store, two, 'a');
  rules.forgetValues(store, unnamed, 'a');
  expect(store.marks.size).toBe(2);
});

it('a result takes back only the marks of its own call that awaited it and that it does not bear out', () => {
  const { leave, confirm, left } = desk();
  const leaves = [mark('mail'), awaited('web'), awaited('secret'), awaited('money')];
  leave('a', leaves);
  leave('b', [awaited('web')]);
  const settled = (found) => rules.withResult({ scope: one, leaves }, found).leaves;
  expect(settled(undefined)).toEqual(leaves);
  const found = [mark('secret', 'x'), mark('money')];
  expect(settled([...found, mark('other')])).toEqual([mark('mail'), ...found]);
  confirm('a', found);
  expect(left('mail', 'web', 'secret', 'money')).toEqual(['a mail', 'a secret', 'a money', 'b web']);
});

it.each([
  [limits.markedByMax, []],
  [limits.markedByMax + 1, ['0 web']],
])('when %i calls have left a mark and all take it back, %j stays', (length, stays) => {
  const { leave, confirm, left } = desk();
  const calls = Array.from({ length }, (_, n) => `${n}`);
  leave('other', [mark('mail')]);
  for (const id of calls) leave(id, [awaited('web')]);
  expect(left('web')).toHaveLength(limits.markedByMax);
  for (const id of calls) confirm(id, []);
  expect(left('web')).toEqual(stays);
});

it.each([
  [{ result: { a: 1 } }, null, true],
  [{ result: { a: 1 }, truncated: true }, null, false],
  [{ result: { a: 1 }, source: 'check' }, null, false],
  [{ result: { a: 1 } }, { keepResult: 'hash' }, false],
  [{ result: { omitted: 'size' } }, null, false],
  [{ result: 'The result could not be stored.' }, null, false],
  [{}, null, false],
])('%j under %j is a whole result: %s', (receipt, run, isWhole) => {
  expect(rules.isWholeResult(receipt, run)).toBe(isWhole);
});

it('`without` needs every value, from executed calls of the same run that are not erased', () => {
  const { store, leave, confirm, trips } = desk();
  const leaves = [mark('order', 'x')];
  leave('a', leaves);
  expect(trips({ without: ['x'] })).toBe(true);
  confirm('a', leaves);
  confirm('b', [mark('order', 'y')]);
  expect(trips({ without: ['x', 'y'] })).toBe(false);
  expect(trips({ without: ['x', 'z'] })).toBe(true);
  for (const scope of [two, unnamed]) expect(trips({ scope, without: ['x'] })).toBe(true);
  rules.forgetValues(store, one, 'a');
  expect([trips({ without: ['x'] }), trips({ without: ['y'] })]).toEqual([true, false]);
  expect(trips({ after: ['order'] })).toBe(true);
});

it('a value is kept under the last call that gave it, and the oldest go first', () => {
  const { confirm, values } = desk();
  const many = (length) => mark('order', ...Array.from({ length }, (_, n) => `${n}`));
  for (const [id, hash] of Object.entries({ a: 'x', b: 'y', c: 'x' })) confirm(id, [mark('order', hash)]);
  expect(values()).toEqual([
    ['b', 'y'],
    ['c', 'x'],
  ]);
  confirm('d', [many(limits.markValuesMax - 1)]);
  expect(values().map(([id]) => id)).toEqual(['c', 'd']);
  expect(rules.hashesOf([many(limits.markValuesMax + 1)])).toHaveLength(limits.markValuesMax);
});
