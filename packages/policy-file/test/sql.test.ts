import { Evaluation, EvaluationClaims } from '@secondkey/protocol';
import { describe, expect, test } from 'vitest';
import { FactsUnavailable, parsePolicy } from '../src/index.ts';
import { evaluate, judge, payload, policyWith } from './support.ts';

const policy = parsePolicy(
  `
version: 1
sqlFunctions: [app.total]
constants: { guarded: [people.ssn] }
defaults: { reviewers: [dba] }
tools:
  t:
    risk: write
    run: agent
    irreversible: rows are gone for good
    parts: sql(args.sql)
    readsWhen: parts.all(p, !p.unknown && p.name == "select")
    rules:
      - { id: drops, when: 'parts.exists(p, p.destroys)', verdict: block, reason: it drops }
      - { id: all, when: 'parts.exists(p, p.lacksWhere)', verdict: block, reason: it has no WHERE }
      - { id: table, when: 'parts.exists(p, "salaries" in p.tables)', verdict: ask, reason: guarded }
      - id: column
        when: parts.exists(p, p.columnsRead.exists(c, c.mayBe(constants.guarded)))
        verdict: ask
        reason: guarded
      - id: notes
        when: parts.all(p, !p.unknown && p.name == "insert" && p.tables.all(t, t == "notes"))
        verdict: allow
        reason: notes are harmless
`,
  'policy.yaml',
);
const run = (sql, facts = {}) => Evaluation.parse(evaluate(policy, payload('t', { sql }), null, facts));

describe('sql()', () => {
  test.each([
    ["select count(*), app.total(1) from orders where note = 'drop off at door'", 'allow', []],
    ['select purge_stale()', 'ask', []],
    ['select 1; delete from orders where id = 1', 'ask', []],
    ['with gone as (delete from orders returning 1) select * from gone', 'block', ['all']],
    ['DROP/**/TABLE orders', 'block', ['drops']],
    ['select 1 from hr.Salaries', 'ask', ['table']],
    ['select * from people', 'ask', ['column']],
    ['select name from people', 'allow', []],
    ['insert into notes values (1)', 'allow', ['notes']],
    ['insert into other.notes values (1)', 'ask', []],
    ['insert into notes values (1) on conflict (id) do update set n = 2', 'ask', []],
  ])('%s: %s', (sql, verdict, rules) => {
    expect(run(sql)).toMatchObject({ verdict, rules: rules.map((id) => ({ id })) });
  });

  test('tells the agent of a text that is no SQL, and asks nobody', () => {
    const refusal = { verdict: 'block', code: 'invalid_args' };
    const reason = 'the SQL does not parse at character 1: syntax error at or near "selct"';
    expect(run('selct 1')).toMatchObject({ ...refusal, reason });
    expect(run('selct 1').faults).toBeUndefined();
    expect(run('selct 1', new FactsUnavailable('no preview'))).toMatchObject({ ...refusal, reason });
    expect(run('')).toMatchObject({ ...refusal, reason: 'the SQL holds no statement' });
  });

  test('shows reviewers what each statement does, and which one set off a rule', () => {
    const { parts } = run('select 1; update hr.salaries set pay = abs(pay) where id = 1').analysis;
    expect(parts.map(({ rules }) => rules)).toEqual([[], ['table']]);
    expect(parts[1].sql).toEqual({
      name: 'update',
      tablesRead: ['hr.salaries', 'salaries'],
      tablesWritten: ['hr.salaries', 'salaries'],
      columnsRead: ['salaries.pay', 'salaries.id'],
      columnsWritten: ['salaries.pay'],
      functions: ['abs'],
      lacksWhere: false,
    });
  });

  test.each(["select 'hunter2", 'select hunter2(), hunter2 from keys'])('withholds %s', (sql) => {
    const when = 'parts.exists(p, "keys" in p.tables)';
    const rules = [{ id: 'r', when, verdict: 'block', withhold: true, reason: 'no' }];
    const evaluation = judge({ parts: 'sql(args.sql)', rules }, { sql });
    expect(evaluation.withheld).toBe(true);
    expect(JSON.stringify(evaluation)).not.toContain('hunter2');
  });

  const loading =
    (when, parts = 'sql(args.sql)') =>
    () =>
      policyWith({ parts, rules: [{ id: 'r', when, verdict: 'ask', reason: 'r' }] });

  test.each([
    ['parts.exists(p, p.name == "DELETE")', 'delete'],
    ['sql(args.sql).all(p, "drop table" != p.name)', 'drop'],
    ['sql(args.sql).exists(p, p.name in ["insert", "updat"])', 'update'],
    ['"with" in sql(args.sql).filter(p, !p.unknown).map(p, p.name)', 'select'],
    ['parts.exists(p, p.lackWhere)', 'lacksWhere'],
  ])('refuses %s, and suggests %s', (when, word) => {
    expect(loading(when)).toThrow(`Did you mean "${word}"?`);
  });

  test('refuses such a name among the constants', () => {
    const text = `{ version: 1, constants: { kinds: [SELECT] }, tools: { t: { risk: read, run: agent, parts: sql(args.sql),
      readsWhen: 'parts.all(p, p.name in constants.kinds)' } } }`;
    expect(() => parsePolicy(text, 'policy.yaml')).toThrow('Did you mean "select"?');
  });

  test("takes a quoted table's name, and any name for a program", () => {
    expect(loading('parts.exists(p, "Users" in p.tables && p.name == "vacuum")')).not.toThrow();
    expect(loading('parts.exists(p, p.name == "Rscript")', 'shell(args.command)')).not.toThrow();
  });

  test('refuses a rule that would miss select *', () => {
    const rules = [{ id: 'r', when: 'parts.exists(p, "a.b" in p.columnsRead)', verdict: 'ask', reason: 'r' }];
    expect(() => policyWith({ parts: 'sql(args.sql)', rules })).toThrow('list<Column>');
  });
});

describe('readsWhen', () => {
  test('signs that a call is a read, also where a rule asks about it', () => {
    const reads = ['select 1', 'table salaries', 'select purge()'].map((sql) => run(sql));
    expect(reads.map((each) => EvaluationClaims.parse(each).isRead)).toEqual([true, true, undefined]);
    expect(reads.map(({ irreversible }) => irreversible !== null)).toEqual([false, false, true]);
  });

  test('serves any tool, and blocks when it cannot be checked', () => {
    const tool = { risk: 'write', readsWhen: 'args.method == "GET"' };
    expect(judge(tool, { method: 'GET' }).verdict).toBe('allow');
    expect(judge(tool, { method: 'PUT' }).verdict).toBe('ask');
    expect(judge(tool, {})).toMatchObject({ verdict: 'block', code: 'condition_error' });
  });
});
