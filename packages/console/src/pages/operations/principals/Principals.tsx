import type { ListedPrincipal } from '@secondkey/protocol';
import { Bot, Plus } from 'lucide-react';
import { useState } from 'react';
import { usePrincipals } from '../../../api/queries.ts';
import { isAdmin, useMe, useSignInMethods } from '../../../api/session.ts';
import { useDraft, workUnder } from '../../../lib/drafts.ts';
import { countOf, formatTime } from '../../../lib/format.ts';
import { Avatar, Badge } from '../../../ui/Badge.tsx';
import { Button } from '../../../ui/Button.tsx';
import { Card } from '../../../ui/layout.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Loaded, ShowMore } from '../../../ui/states.tsx';
import { WaitingChanges } from '../../account/WaitingChanges.tsx';
import { CoverDialog, coverDraft } from './CoverDialog.tsx';
import { EndCover } from './EndCover.tsx';
import { ManageDialog, manageDraft } from './ManageDialog.tsx';
import { AddDialog, addDraft, RotateDialog } from './tokens.tsx';

export function Principals() {
  if (!isAdmin(useMe()))
    return <Notice tone="warn">Only an admin can see and manage people and agents.</Notice>;
  return (
    <>
      <WaitingChanges />
      <List />
    </>
  );
}

function List() {
  const query = usePrincipals();
  const [wasAdding] = useDraft<boolean>(addDraft);
  const [isAdding, setAdding] = useState(wasAdding);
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
  const { id, kind, owner, lastCallAt, roles, cover = {}, passkeys, login, disabled, stopped } = principal;
  const isMe = useMe().id === id;
  const { tokens: hasPersonalTokens } = useSignInMethods().data ?? {};
  const [wasManaging] = useDraft<object>(manageDraft(id));
  const [form, setForm] = useState<'rotate' | 'cover' | 'manage' | undefined>(() =>
    workUnder(coverDraft(id)).length > 0 ? 'cover' : wasManaging && 'manage',
  );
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
          {id} {isMe && <Badge>You</Badge>} {disabled && <Badge tone="bad">Disabled</Badge>}{' '}
          {stopped && <Badge tone="bad">Stopped</Badge>}
        </strong>
        <small>{details.filter(Boolean).join(' · ')}</small>
        {stopped && <p>{stopped}</p>}
      </div>
      <div className="row-end">
        {/* A new token ends its holder's sessions, and this one would go before the token could be read. */}
        {!isMe && (kind === 'agent' || hasPersonalTokens) && (
          <Button aria-label={`Rotate token of ${id}`} onClick={() => setForm('rotate')}>
            Rotate token
          </Button>
        )}
        {kind === 'person' && !disabled && (
          <Button aria-label={`Cover by ${id}`} onClick={() => setForm('cover')}>
            Cover
          </Button>
        )}
        <EndCover principal={principal} />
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
