import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bindFacts, parsePolicy, planFacts } from '../src/index.ts';
import { evaluate, payload } from './support.ts';

const text = readFileSync(new URL('../../../examples/postgres.yaml', import.meta.url), 'utf8');
const policy = parsePolicy(text, 'postgres.yaml');
const call = payload('execute_sql', { sql: 'delete from orders where id < 9' });
const plan = (changes) => ({
  plan: { rows: 8, tables: ['orders'], columns: [], leavesOut: [], doubt: '', ...changes },
});

test('a preview needs only the read credential', () => {
  const [{ requests }] = planFacts(policy, call, { APP_READ_URL: 'postgres://reader@db/app' });
  expect(requests({})).toEqual({
    name: 'plan',
    url: 'postgres://reader@db/app',
    sql: call.args.sql,
    functions: [],
  });
});

test('a refusal blocks the call with its words', () => {
  expect(evaluate(policy, call, null, plan({ rows: null, refusal: 'no such column' }))).toMatchObject({
    code: 'invalid_args',
    reason: 'no such column',
  });
});

describe('an approval of 8 rows', () => {
  const movedBy = (changes, current = policy) =>
    bindFacts(current, call, evaluate(current, call, null, plan(changes)), plan()).moved?.map(
      ({ fact }) => fact,
    );

  test.each([
    [{ rows: 7 }, undefined],
    [{ rows: 9 }, ['plan.rows']],
    [{ rows: 7, leavesOut: ['A trigger.'] }, ['plan.rows', 'plan.leavesOut']],
  ])('after %j has moved by %j', (changes, moved) => expect(movedBy(changes)).toEqual(moved));

  test('is blocked once there is no count', () => {
    expect(evaluate(policy, call, null, plan({ rows: null })).verdict).toBe('block');
  });

  test('is bound to all of the preview, though no expression names it', () => {
    const plain = parsePolicy(text.replace(/ {4}mayChange:[^]+?(?= {4}run:)/, ''), 'postgres.yaml');
    expect(movedBy({ leavesOut: ['A trigger.'] }, plain)).toEqual(['plan.leavesOut']);
  });
});

test.each([
  ['{ database: app, preview', '{ database: ap, preview', 'no such database. Did you mean "app"?'],
  ['preview: args.sql', 'preveiw: args.sql', 'Did you mean "preview"?'],
  ['preview: args.sql', 'preview: args.query', 'has no field "query"'],
  ['facts.plan.rows == null', 'facts.plan.row == null', 'has no field "row"'],
  ['${APP_READ_URL}', '"{sql}"', 'no other placeholder'],
])('a policy with %s written as %s is refused', (right, wrong, problem) => {
  expect(() => parsePolicy(text.replace(right, wrong), 'postgres.yaml')).toThrow(problem);
});
