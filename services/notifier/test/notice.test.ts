import { expect, test } from 'vitest';
import { detailsOf, noticeOf } from '../src/rules/notice.ts';

const pending = {
  id: 'act_2',
  tenant: 'default',
  agent: 'analyst',
  tool: 'execute_sql',
  status: 'pending',
  summary: null,
  facts: {},
  edit: null,
  supersedes: null,
  supersededBy: null,
};

function read(changes) {
  const notice = noticeOf('asked', { ...pending, ...changes }, 'https://gate.example');
  expect(JSON.stringify(notice)).not.toMatch(/PRIVATE|4711/);
  return [notice.headline, ...detailsOf(notice)].join('\n');
}

test('a call that is asked again says so, names its facts and links both ways, with nothing of their data', () => {
  const moved = [
    { fact: 'plan.rows', seen: 100, now: 4711 },
    { fact: 'owners.PRIVATE.rows', seen: 'PRIVATE' },
    { fact: 'owners.PRIVATE_TOO', now: 'PRIVATE' },
  ];
  expect(read({ moved, supersedes: 'act_1' })).toMatch(
    /^Asked again.*approved: plan.rows, owners\nIn place of https:\/\/gate.example\/actions\/act_1\n/s,
  );
  expect(read({ moved, status: 'superseded', code: 'asked_again', supersededBy: 'act_3' })).toMatch(
    /^Not run: asked again.*plan.rows.*https:\/\/gate.example\/actions\/act_3\n/s,
  );
  expect(read({ supersedes: 'act_1', edit: {} })).toMatch(/^Approval needed/);
});

test('SQL and marks are warned of in our own words', () => {
  const part = { text: 'PRIVATE', doubt: 'PRIVATE', sql: { tablesWritten: ['PRIVATE'], lacksWhere: true } };
  const plan = { rows: null, tables: ['PRIVATE'], doubt: 'PRIVATE', leavesOut: ['PRIVATE'] };
  const markedBy = [{ mark: 'untrusted', action: 'act_0', tool: 'read_ticket' }];
  expect(read({ analysis: { parts: [part] }, facts: { plan }, markedBy })).toMatch(
    /no WHERE.*not understood.*not known.*leaves out.*marks: untrusted/s,
  );
  expect(read({ facts: { plan: { rows: 4711, leavesOut: [] } } })).toBe(
    'Approval needed\nAgent: analyst (tenant default)',
  );
});
