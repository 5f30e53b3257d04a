import type { Action, changeTool as builtIn } from '@secondkey/protocol';
import { CircleCheck, Fingerprint } from 'lucide-react';
import { useWaitingChanges } from '../../api/waiting.ts';
import { needsPasskey } from '../../lib/action.ts';
import { ownerRole } from '../../lib/protocol.ts';
import { Avatar, Badge } from '../../ui/Badge.tsx';
import { whoCanApprove } from '../../ui/Held.tsx';
import { Card } from '../../ui/layout.tsx';
import { Text } from '../../ui/Text.tsx';

const changeTool: typeof builtIn = 'secondkey.change_principal';

function SecondAdmin({ action }: { action: Action }) {
  const change = useWaitingChanges().data?.find((each) => each.action === action.id);
  return change && <footer>{whoCanApprove(change)}</footer>;
}

export function Seats({ action }: { action: Action }) {
  const { seats, asks, status, escalatedTo } = action;
  if (seats.length === 0) return null;
  const filled = seats.filter(({ filledBy }) => filledBy).length;
  const nameOf = (role: string) => (role === ownerRole && action.owner ? `${action.owner}, the owner` : role);
  return (
    <Card title="Seats" aside={<small>{`${filled} of ${seats.length} filled`}</small>}>
      <ul className="body items">
        {seats.map(({ rule, roles, filledBy, skipped }, index) => (
          <li key={index}>
            <Avatar id={filledBy} />
            <div>
              {filledBy ?? (status === 'pending' ? 'Open' : 'Not filled')}
              <small>
                <Text>{roles.map(nameOf).join(' or ') + (asks.length > 1 ? `, for “${rule}”` : '')}</Text>
              </small>
            </div>
            {skipped && <Badge tone="warn">Emergency</Badge>}
            {filledBy && !skipped && <CircleCheck data-tone="good" />}
            {!filledBy && needsPasskey(action) && <Badge icon={Fingerprint}>Passkey</Badge>}
          </li>
        ))}
      </ul>
      {action.tool === changeTool && <SecondAdmin action={action} />}
      {escalatedTo.length > 0 && <footer>Escalated to {escalatedTo.join(' and ')}.</footer>}
      {asks.length > 1 && status === 'pending' && <footer>One approval can fill a seat in each rule.</footer>}
    </Card>
  );
}
