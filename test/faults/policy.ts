import { readFile } from 'node:fs/promises';
import { parseDocument } from 'yaml';
import { coveredMax, driftMax, paths } from './errands.ts';

/** The example policy, with the tools that the other errands need. */
export async function policyText(): Promise<string> {
  const policy = parseDocument(await readFile('examples/refunds.yaml', 'utf8'));
  const remember = { for: '1h', by: 'context.runId', max: coveredMax };
  const rules = [{ id: 'credits', verdict: 'ask', reason: 'a small credit', remember }];
  policy.setIn(['tools', 'issue_credit'], {
    risk: 'write',
    run: policy.toJS().tools.issue_refund.run,
    rules,
  });
  const find = (kind: string) => ({
    risk: 'read',
    run: { http: { method: 'GET', url: `\${SHOP_URL}/${kind}/{key}`, timeout: '5s' } },
  });
  const checkBy = (tool: string) => ({
    tool,
    args: { key: 'action.id' },
    foundWhen: "result.status == 'succeeded'",
  });
  policy.setIn(['tools', 'find_email'], find('emails'));
  policy.setIn(['tools', 'find_export'], find('jobs'));
  policy.setIn(['tools', 'send_email', 'check'], checkBy('find_email'));
  policy.setIn(['tools', 'start_export'], {
    risk: 'write',
    run: { http: { method: 'POST', url: '${SHOP_URL}/exports', timeout: '10s', job: { within: '40s' } } },
    check: checkBy('find_export'),
  });

  const addKeyed = (tool: keyof typeof paths, entry: object) =>
    policy.setIn(['tools', tool], {
      run: { http: { method: 'POST', url: `\${SHOP_URL}${paths[tool]}`, timeout: '10s', idempotent: '23h' } },
      ...entry,
    });
  addKeyed('match_refund', {
    risk: 'write',
    facts: { rival: { url: '${SHOP_URL}/orders/{rival}', pick: ['refunded'] } },
    mayChange: `facts.rival.refunded <= seen.rival.refunded + ${driftMax}`,
  });
  addKeyed('read_ticket', { risk: 'draft', marks: { untrusted: 'true' } });
  addKeyed('get_customer', { risk: 'draft', marks: { private: 'true', address: 'result.email' } });
  addKeyed('send_reply', {
    risk: 'draft',
    rules: [
      { id: 'exposed', after: ['untrusted', 'private'], verdict: 'ask', reason: 'it has read both' },
      { id: 'stranger', without: { address: 'args.to' }, verdict: 'ask', reason: 'an unknown address' },
    ],
  });
  return policy.toString();
}
