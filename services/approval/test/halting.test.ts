import { describe, expect, it } from 'vitest';
import { checkScope } from '../src/halts/halts.sql.ts';
import { whyNoTool } from '../src/halts/halt-scope.rules.ts';

describe('where a pattern of the policy admits any name', () => {
  const known = { names: ['Bash', 'mcp__gitlab__merge'], isAdmitted: true };

  it.each(['WebFetch', 'mcp__jira__*', 'mcp__github*', 'Bahs*'])(
    '%s can be halted before it is called',
    (tool) => {
      expect(whyNoTool(tool, known)).toBeUndefined();
    },
  );

  it.each([
    ['bash', 'Did you mean "Bash"? If not, halt "bash*".'],
    ['mcp__github__*', 'Did you mean "mcp__gitlab__*"? If not, halt "mcp__github*".'],
  ])('%s is taken for a slip', (tool, hint) => {
    expect(whyNoTool(tool, known)).toContain(hint);
  });
});

describe.concurrent.each([
  ['is down', () => Promise.reject(new Error('ECONNREFUSED'))],
  ['hangs', () => new Promise(() => {})],
])('while the policy service %s', (_how, ask) => {
  const query = async (sql) =>
    sql.includes('accounts') ? [{ id: 'bot', isAgent: true }] : [{ tool: 'issue_refund' }];
  const log = { warn() {}, error() {} };
  const check = (scope) =>
    checkScope({ ask, db: { query }, log, closed: new AbortController().signal }, 'shop', scope);

  it('all can be halted but a tool that was never called', async ({ expect }) => {
    const scopes = [
      {},
      { agent: 'bot' },
      { tool: 'issue_refund' },
      { tool: 'issue_*' },
      { tool: 'issue_refnd' },
    ];
    expect(await Promise.allSettled(scopes.map(check))).toMatchObject([
      ...Array.from({ length: 4 }, () => ({ status: 'fulfilled' })),
      { reason: { code: 'unavailable', message: expect.stringContaining('nothing was halted') } },
    ]);
  });
});
