import type { Passkey } from '@secondkey/protocol';
import { Fingerprint } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatTime } from '../../lib/format.ts';
import { Text } from '../../ui/Text.tsx';

export function PasskeyList({
  passkeys,
  action,
}: {
  passkeys: Passkey[];
  action?: (id: string) => ReactNode;
}) {
  return (
    <ul className="items">
      {passkeys.map(({ id, addedAt, name }) => (
        <li key={id}>
          <Fingerprint />
          <div>
            <Text>{name ?? 'Passkey'}</Text> <code>{id.slice(0, 8)}</code>
            <small>Added {formatTime(addedAt)}</small>
          </div>
          {action?.(id)}
        </li>
      ))}
    </ul>
  );
}
