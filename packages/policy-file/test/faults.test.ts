import { expect, it } from 'vitest';
import { judge } from './support.ts';

const rule = (verdict, more) => ({ id: verdict, verdict, reason: 'so', ...more });
const failing = 'args[args.key]';
const edit = { original: {}, editors: ['ann'], comment: null };

it.each([
  ['rule ask', { rules: [rule('ask', { when: failing })] }],
  ['resource', { resource: failing }],
  ['editorMayApprove', { editorMayApprove: failing }],
  ['remember.by of rule ask', { rules: [rule('ask', { remember: { for: '1h', by: failing, max: 2 } })] }],
])('an error in %s is told to the caller, and to the log without its values', (where, tool) => {
  const { faults, reason } = judge(tool, { key: 'secret' }, { edit });
  expect(faults).toEqual([`${where}: no such key at ${failing}`]);
  expect(reason).toMatch(/no such key/i);
});

it('an error in a rule is noted though another rule blocks the call', () => {
  const { code, faults } = judge({ rules: [rule('block'), rule('ask', { when: failing })] }, { key: 'a' });
  expect([code, faults]).toEqual(['policy_rule', [expect.stringContaining('rule ask')]]);
});
