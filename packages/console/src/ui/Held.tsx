import type { Action, WaitingChange } from '@secondkey/protocol';
import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useMe } from '../api/session.ts';
import { useWaitingChanges } from '../api/waiting.ts';
import { formatTime } from '../lib/format.ts';
import { Notice } from './Notice.tsx';
import { Text } from './Text.tsx';

/** With two admins, a change to a principal may be answered with the action that waits for the second. */
export const isHeld = (answer: object | undefined): answer is Action =>
  answer !== undefined && 'payloadHash' in answer;

export function whoCanApprove(change: WaitingChange): string {
  const { approvers, isApproved, passkey, hasPermit, tenant, about, expiresAt } = change;
  if (isApproved) return 'It has been approved, and is made as soon as no halt holds it.';
  if (approvers.length > 0)
    return `${approvers.join(' or ')} can approve it${expiresAt ? `, until ${formatTime(expiresAt)}` : ''}.`;
  if (passkey && hasPermit)
    return `Nobody may approve it, but ${about.id} now has a permit, and can add the passkey again.`;
  const pair = tenant === 'default' ? 'Two admins' : 'Two admins of this tenant or of default';
  return passkey
    ? `Nobody may approve it, as no other admin is left who has never held this person’s token or link. ${pair} can permit a passkey instead, which is then added again.`
    : 'Nobody may approve it, as there is no other admin.';
}

export function Waiting({ change, children }: { change: WaitingChange; children?: ReactNode }) {
  const { action, tenant, askedBy, summary, passkey, approvers, isApproved } = change;
  const me = useMe();
  const isMine = tenant === me.tenant && approvers.includes(me.id);
  return (
    <Notice tone="warn" icon={Hourglass} role="status">
      <div className="stack">
        <p>
          <strong>
            {isApproved ? 'This is held up.' : `This waits for ${isMine ? 'you' : 'another admin'}.`}
          </strong>{' '}
          {tenant === me.tenant ? (
            <Link href={`/actions/${action}`}>
              <Text>{summary}</Text>
            </Link>
          ) : (
            <Text>{summary}</Text>
          )}
        </p>
        {passkey && (
          <p>
            <Text>{passkey.name ?? 'Passkey'}</Text> <code>{passkey.id.slice(0, 8)}</code>
          </p>
        )}
        <p>
          Asked for by {askedBy}. {whoCanApprove(change)}
        </p>
        {children}
      </div>
    </Notice>
  );
}

/** How the change that a request was answered with stands now. */
export function Held({ answer }: { answer: object | undefined }) {
  const { data } = useWaitingChanges();
  if (!isHeld(answer)) return null;
  const change = data?.find(({ action }) => action === answer.id);
  if (change) return <Waiting change={change} />;
  return (
    <Notice tone="neutral" role="status">
      This was put to another admin. See how it stands:{' '}
      <Link href={`/actions/${answer.id}`}>
        <Text>{answer.summary ?? answer.id}</Text>
      </Link>
    </Notice>
  );
}
