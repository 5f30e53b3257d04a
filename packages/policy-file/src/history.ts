import { canonicalJson, type HistoryRule, type Payload, sha256 } from '@secondkey/protocol';
import type { Variables } from './cel/environment.ts';
import type { History } from './policy.ts';

export const keyOf = (...parts: unknown[]) => sha256(canonicalJson(parts));

/** Whole numbers up to 2^53 keep every digit in `toFixed`. */
const millionths = (amount: number) => String(BigInt(amount.toFixed(6).replace('.', '')));

/** What the approval service has to look up for one rule about history. */
export function testFor(
  history: Exclude<History, { kind: 'marks' }>,
  { tenant, tool }: Payload,
  variables: Variables<unknown>,
): { value: HistoryRule['test'] } | { error: string } {
  if (history.kind === 'firstSeen') {
    const seen = history.value(variables);
    return 'error' in seen
      ? seen
      : { value: { kind: 'firstSeen', key: keyOf(tenant, tool, history.source, seen.value) } };
  }
  const { ref, max, windowMs } = history;
  const sum = history.sum?.(variables) ?? { value: 1 };
  const by = history.by?.(variables) ?? { value: null };
  if ('error' in sum) return sum;
  if ('error' in by) return by;
  return {
    value: {
      kind: 'over',
      key: keyOf(tenant, ref, by.value),
      amount: millionths(sum.value),
      max: millionths(max),
      windowMs,
    },
  };
}
