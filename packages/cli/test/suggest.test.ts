import { expect, it } from 'vitest';
import { describeSuggestions } from '../src/policy/suggest.ts';

const rule = { id: 'approved-1', when: 'true', verdict: 'allow', reason: 'always approved' };
const backtest = { replayed: 5, before: 5, after: 0 };
const printed = (suggestions) =>
  describeSuggestions({ version: 'v', suggestions, passedOver: {} }, 5).join('\n');

it('says what to write first where there are no rules to add to, as for Bash in the shipped policies', () => {
  const hint = /^# .*no `rules:` line/m;
  expect(printed([{ evidence: [], backtest, add: [{ under: 'Bash', rule }], change: [] }])).toMatch(hint);
  expect(printed([])).not.toMatch(hint);
});
