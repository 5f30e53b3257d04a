import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadPolicy } from '../src/index.ts';
import { evaluate, judge, payload, policyWith } from './support.ts';

const secret = 'sk_live_4eC39';
const rule = { id: 'secret', verdict: 'block', reason: 'holds secrets', withhold: true };

describe('the policy for coding agents', () => {
  const policy = loadPolicy(join(import.meta.dirname, '../../../examples/coding-agents.yaml'));
  const judged = (tool, args) => evaluate(policy, payload(tool, args, { workspace: '/app' }), null, {});

  test.each([
    ['Write', { file_path: '/app/.env', content: secret }],
    ['Edit', { file_path: '.env', old_string: secret, new_string: secret }],
    ['Bash', { command: `echo KEY=${secret} >> .env` }],
    ['Bash', { command: `echo ${secret} | tee .env; cat ${secret}.txt` }],
    ['Bash', { command: `cat > .env <<EOF\nKEY=${secret}\nEOF` }],
    ['Bash', { command: `sed -i s/old/${secret}/ .env` }],
    ['apply_patch', { command: `*** Begin Patch\n*** Add File: .env\n+${secret}\n*** End Patch` }],
  ])('says only which path %s %j touches', (tool, args) => {
    const evaluation = judged(tool, args);
    expect(evaluation).toMatchObject({ verdict: 'block', withheld: true, summary: `${tool} on /app/.env` });
    expect(JSON.stringify(evaluation)).not.toContain(secret);
  });

  test('keeps any other call', () => {
    expect(judged('Write', { file_path: 'a.ts', content: '' }).withheld).toBeUndefined();
  });
});

test('a call is withheld unless the rule is known not to apply', () => {
  const other = { id: 'other', when: 'has(args.stop)', verdict: 'block', reason: 'stopped' };
  const tool = {
    args: { type: 'object', properties: { path: {}, stop: { type: 'boolean' } } },
    rules: [other, { ...rule, when: 'args.path == ".env"' }],
  };
  const calls = [
    { path: '.env', stop: true },
    {},
    { path: 'a', stop: 1 },
    { path: 'a', stop: true },
    { path: 'a' },
  ];
  expect(calls.map((args) => judge(tool, args)).map(({ code, withheld }) => [code, withheld])).toEqual([
    ['policy_rule', true],
    ['condition_error', true],
    ['invalid_args', true],
    ['policy_rule', undefined],
    [null, undefined],
  ]);
});

test('the reason for a withheld call quotes none of it', () => {
  const rules = [{ ...rule, when: 'args.files[args.key] == ".env"' }];
  const evaluation = judge({ rules }, { files: {}, key: secret });
  expect(evaluation).toMatchObject({
    withheld: true,
    reason: expect.stringContaining('rule secret: no such key'),
  });
  expect(JSON.stringify(evaluation)).not.toContain(secret);
});

test.each([
  [{ verdict: 'ask' }, 'applies only with verdict: block'],
  [{ firstSeen: 'args.to' }, 'cannot go with over, firstSeen'],
])('withhold is refused with %j', (change, message) => {
  expect(() => policyWith({ rules: [{ ...rule, ...change }] })).toThrow(message);
});
