import type { Action } from '@secondkey/protocol';
import { Eye } from 'lucide-react';
import { wouldHave } from '../../lib/wording.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';

export function NotEnforced({ action: { observed } }: { action: Action }) {
  if (!observed) return null;
  const { verdict, rules, reason } = observed;
  const ids = rules.filter((rule) => rule.verdict === verdict).map(({ id }) => id);
  return (
    <Notice tone={verdict === 'ask' || verdict === 'block' ? 'warn' : 'neutral'} icon={Eye}>
      <strong>Observed and not enforced: policy {wouldHave[verdict]}.</strong>{' '}
      <Text>{`Reason: ${reason}${ids.length > 0 ? ` (rule ${ids.join(', rule ')})` : ''}`}</Text>
    </Notice>
  );
}
