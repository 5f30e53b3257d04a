import { expect, it } from 'vitest';
import { fateOf } from '../src/requests/fate.rules.ts';

const problem = { status: 401, code: 'unauthenticated', detail: 'Sign in.' };
const action = { id: 'act_1', payloadHash: 'h', args: { card: 'secret' } };

it('a fate keeps neither content nor a token', () => {
  const answers = [action, { ...action, token: 'secret' }, { items: [{ id: 'act_1', action }] }];
  for (const answer of answers) expect(JSON.stringify(fateOf(200, answer, [], true))).not.toContain('secret');
});

it('a request that fails after a commit is never called refused', () => {
  expect(fateOf(401, problem, [], true)).toEqual({ is: 'refused', problem });
  expect(fateOf(401, problem, [{ action }], true)).toMatchObject({ is: 'done', action: 'act_1' });
  expect(fateOf(401, problem, [{ action }], false)).toEqual({ is: 'unknown' });
  expect(fateOf(500, problem, [], true)).toEqual({ is: 'unknown' });
});
