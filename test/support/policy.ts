import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';

type Rule = { id: string } & Record<string, unknown>;
type Tool = { rules?: Rule[] } & Record<string, unknown>;
export type Policy = { tools: Record<string, Tool> };

export const examplePolicy = readFileSync(new URL('../../examples/refunds.yaml', import.meta.url), 'utf8');

export function ruleOf(policy: Policy, id: string): Rule {
  const rule = policy.tools.issue_refund?.rules?.find((candidate) => candidate.id === id);
  if (!rule) throw new Error(`The example has no rule ${id}`);
  return rule;
}

const post = (path: string, timeout: string) => ({
  http: { method: 'POST', url: `\${SHOP_URL}${path}`, timeout },
});

/**
 * The example's tools as they are, and a few for what it cannot show. `probe` is blocked with `mark` as its
 * reason, which tells from outside which text is in force.
 */
export function testPolicy(mark: string, change?: (policy: Policy) => void): string {
  const policy = parse(examplePolicy) as Policy;
  const args = { type: 'object' };
  const allow = [{ id: 'always', verdict: 'allow', reason: 'harmless' }];
  const hurry = [{ id: 'hurry', verdict: 'ask', reason: 'urgent', reviewers: ['support'], expiresIn: '3s' }];
  Object.assign(policy.tools, {
    probe: { risk: 'write', run: 'agent', rules: [{ id: 'mark', verdict: 'block', reason: mark }] },
    save_note: { risk: 'write', args, run: post('/notes', '30s'), rules: allow },
    save_draft: { risk: 'draft', args, run: post('/drafts', '30s') },
    impatient_note: { risk: 'write', args, run: post('/notes', '2s'), rules: allow },
    urgent_refund: { ...policy.tools.issue_refund, rules: hurry },
    grant_access: {
      risk: 'write',
      run: post('/grants', '30s'),
      rules: allow,
      undo: { tool: 'revoke_access', args: { grant: 'result.effect', user: 'args.user' } },
    },
    revoke_access: { risk: 'write', run: post('/revocations', '30s') },
    goodwill: {
      risk: 'write',
      run: post('/credits', '30s'),
      rules: [
        ...allow,
        {
          id: 'daily',
          over: { sum: 'args.amount', by: 'agent.id', max: 100, window: '24h' },
          verdict: 'ask',
          reason: 'allowance used',
        },
      ],
    },
    send_invoice: {
      risk: 'write',
      run: post('/invoices', '30s'),
      rules: [...allow, { id: 'new', firstSeen: 'args.to', verdict: 'ask', reason: 'new address' }],
    },
    read_ticket: { risk: 'read', run: 'agent', marks: { untrusted: 'result.external' } },
    find_account: {
      risk: 'read',
      run: post('/lookups', '30s'),
      marks: { private: 'true', account: 'result.effect' },
    },
    mail_account: {
      risk: 'write',
      run: 'agent',
      rules: [
        ...allow,
        { id: 'exposed', after: ['untrusted', 'private'], verdict: 'ask', reason: 'exposed' },
        { id: 'stranger', without: { account: 'args.to' }, verdict: 'ask', reason: 'not looked up' },
      ],
    },
    stuck_note: {
      risk: 'write',
      run: post('/notes', '30s'),
      rules: [{ id: 'stuck', verdict: 'ask', reason: 'urgent', escalate: { after: '2s', to: ['finance'] } }],
    },
    send_reminder: {
      risk: 'write',
      run: post('/reminders', '30s'),
      rules: [
        {
          id: 'reminders',
          verdict: 'ask',
          reason: 'writes to a customer',
          remember: { for: '1h', by: 'context.runId', max: 3 },
        },
        {
          id: 'channels',
          when: 'has(args.channels)',
          verdict: 'ask',
          reason: 'uses a channel',
          remember: { for: '1h', each: 'args.channels' },
        },
        { id: 'loud', when: 'has(args.loud) && args.loud', verdict: 'ask', reason: 'it shouts' },
      ],
    },
    write_file: {
      risk: 'write',
      run: 'agent',
      summary: 'Write {content}',
      parts: 'writing(args.path)',
      rules: [
        {
          id: 'secret',
          when: 'parts.exists(p, p.writes.exists(f, f.name == ".env"))',
          verdict: 'block',
          reason: 'holds secrets',
          withhold: true,
        },
      ],
    },
    fleeting_command: { risk: 'read', run: 'agent', eraseAfter: '200ms' },
    run_command: { risk: 'write', args, run: 'agent' },
  });
  change?.(policy);
  return stringify(policy, { aliasDuplicateObjects: false });
}
