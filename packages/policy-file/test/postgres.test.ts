import { EvaluationClaims } from '@secondkey/protocol';
import { expect, test } from 'vitest';
import { parsePolicy } from '../src/index.ts';
import { evaluate, payload } from './support.ts';

const policyFor = (postgres, tool = {}, app = { read: '${READ}', write: '${WRITE}' }) =>
  parsePolicy(
    JSON.stringify({
      version: 1,
      databases: { app },
      defaults: { reviewers: ['dba'] },
      tools: {
        t: { risk: 'write', ...tool, run: { postgres: { database: 'app', sql: 'args.sql', ...postgres } } },
      },
    }),
    'policy.yaml',
  );
const judge = (policy, args = {}) =>
  evaluate(policy, payload('t', { sql: 'delete from a', ...args }), null, {});

test.each([
  [{ rowsMax: 3 }, {}, 3],
  [{ rowsMax: 'args.max' }, {}, 7],
  [{ rowsMax: 'args.none' }, {}, 0],
  [{ rowsMax: "args.none == null ? 'any' : args.none" }, {}, 'any'],
  [{ rowsMax: 'any' }, {}, 'any'],
  [{}, {}, 'any'],
  [{ rowsMax: 3 }, { risk: 'read' }, undefined],
  [{ rowsMax: 'args.missing' }, { readsWhen: 'true' }, undefined],
])('signs the bound of %j on a tool with %j', (postgres, tool, rowsMax) => {
  const claims = EvaluationClaims.parse(judge(policyFor(postgres, tool), { max: 7, none: null }));
  expect([claims.verdict === 'block', claims.rowsMax]).toEqual([false, rowsMax]);
});

test.each([{}, { max: -1 }, { max: 1.5 }, { max: '5' }, { max: true }, { max: 1, sql: 5 }])(
  'blocks a write with the arguments %j',
  (args) =>
    expect(judge(policyFor({ rowsMax: 'args.max' }), args)).toMatchObject({ code: 'condition_error' }),
);

test('blocks a write on a database that has no write URL', () => {
  expect(judge(policyFor({}, {}, { read: '${READ}' })).reason).toContain('app has no write URL');
});

test.each([
  [{ database: 'ap' }, 'no such database'],
  [{ sql: 'context.runId' }, 'run.postgres.sql'],
  [{ rowsMax: 'facts.plan.rows' }, 'run.postgres.rowsMax'],
  [{ rowMax: 1 }, 'rowMax'],
])('refuses %j', (postgres, cause) => expect(() => policyFor(postgres)).toThrow(cause));

test("a tool's hash covers its bound and its database", () => {
  const policies = [
    policyFor({}),
    policyFor({ rowsMax: 1 }),
    policyFor({}, {}, { read: '${READ}', write: '${OTHER}' }),
  ];
  expect(new Set(policies.map((policy) => policy.tool('t').hash)).size).toBe(3);
});

test('refuses a count that is shown and not enforced', () => {
  const facts = { plan: { database: 'app', preview: 'args.sql' } };
  expect(() => policyFor({}, { facts })).toThrow('Set rowsMax: facts.plan.rows');
  expect(() => policyFor({ rowsMax: 'any' }, { facts })).not.toThrow();
  expect(() => policyFor({}, { facts, risk: 'read' })).not.toThrow();
});
