import type { ListedPrincipal } from '@secondkey/protocol';
import { Bot, Plus } from 'lucide-react';
import { useState } from 'react';
import { usePrincipals } from '../../../api/queries.ts';
import { useMe } from '../../../api/session.ts';
import { countOf, formatTime } from '../../../lib/format.ts';
import { Avatar, Badge } from '../../../ui/Badge.tsx';
import { Button } from '../../../ui/Button.tsx';
import { Card } from '../../../ui/layout.tsx';
import { Loaded, ShowMore } from '../../../ui/states.tsx';
import { CoverDialog } from './CoverDialog.tsx';
import { ManageDialog } from './ManageDialog.tsx';
import { AddDialog, RotateDialog } from './tokens.tsx';

export function Principals() {
  const query = usePrincipals();
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title="People and agents"
      aside={
        query.data && (
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(principals) => (
          <ul className="rows">
            {principals.map((principal) => (
              <Row key={principal.id} principal={principal} />
            ))}
          </ul>
        )}
      </Loaded>
      <ShowMore query={query} />
      {isAdding && <AddDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}

function Row({ principal }: { principal: ListedPrincipal }) {
  const { id, kind, owner, lastCallAt, roles, cover = {}, passkeys, login, disabled } = principal;
  const isMe = useMe().id === id;
  const [form, setForm] = useState<'rotate' | 'cover' | 'manage'>();
  const close = () => setForm(undefined);
  const details = [
    kind === 'agent' ? 'Agent' : 'Person',
    roles
      .map((role) => (Object.hasOwn(cover, role) ? `${role} until ${formatTime(cover[role] ?? '')}` : role))
      .join(', '),
    owner && `owned by ${owner}`,
    kind === 'agent' && (lastCallAt ? `last call ${formatTime(lastCallAt)}` : 'no call yet'),
    login && 'single sign-on',
    passkeys.length > 0 && countOf(passkeys.length, 'passkey'),
  ];

  return (
    <li className="row">
      {kind === 'agent' ? <Bot className="avatar" /> : <Avatar id={id} />}
      <div className="row-text">
        <strong>
          {id} {isMe && <Badge>You</Badge>} {disabled && <Badge tone="bad">Disabled</Badge>}
        </strong>
        <small>{details.filter(Boolean).join(' · ')}</small>
      </div>
      <div className="row-end">
        {/* A new token ends its holder's sessions, and this one would go before the token could be read. */}
        {!isMe && (
          <Button aria-label={`Rotate token of ${id}`} onClick={() => setForm('rotate')}>
            Rotate token
          </Button>
        )}
        {kind === 'person' && !disabled && (
          <Button aria-label={`Cover by ${id}`} onClick={() => setForm('cover')}>
            Cover
          </Button>
        )}
        <Button aria-label={`Manage ${id}`} onClick={() => setForm('manage')}>
          Manage
        </Button>
      </div>
      {form === 'rotate' && <RotateDialog principal={principal} onClose={close} />}
      {form === 'cover' && <CoverDialog principal={principal} onClose={close} />}
      {form === 'manage' && <ManageDialog principal={principal} isMe={isMe} onClose={close} />}
    </li>
  );
}
