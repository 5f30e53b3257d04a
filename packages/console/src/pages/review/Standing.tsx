import type { Action } from '@secondkey/protocol';
import { ArrowRight, Fingerprint } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import { ApiError } from '../../api/client.ts';
import { useActions } from '../../api/queries.ts';
import { useMe } from '../../api/session.ts';
import { hasVoted, needsPasskey } from '../../lib/action.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useShortcuts } from '../../lib/hooks.ts';
import { inboxHref, nextAfter } from '../../lib/place.ts';
import { lookOf } from '../../ui/Badge.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';
import { describeStanding } from './describe.ts';
import type { VoteRequest } from './requests.ts';

/** What has become of the action and of the reader's vote, and where to go next. */
export function Standing({ action, vote }: { action: Action; vote: VoteRequest }) {
  const me = useMe();
  const standing = describeStanding(action, me);
  const { tone, icon } = lookOf(action);
  // A vote whose answer was lost shows in the action all the same.
  const error =
    hasVoted(me, action) && action.votes.at(-1)?.decision === vote.variables?.decision ? null : vote.error;
  const isLate = action.status !== 'pending' && error instanceof ApiError && error.status === 409;
  // An open dialog shows its own.
  const [dialog] = useDraft(`${action.id} vote`);
  const failure = dialog || isLate ? null : error;

  // The button that had the focus is gone or has failed, and on a phone this may be off the screen.
  const region = useRef<HTMLDivElement>(null);
  const isAnswered = vote.isSuccess || isLate || failure !== null;
  useEffect(() => {
    if (isAnswered) region.current?.focus();
  }, [isAnswered]);

  return (
    <div ref={region} className="standing" tabIndex={-1}>
      {isLate && (
        <Notice tone="warn" role="alert">
          <strong>Your vote did not count.</strong> This action was settled just before it arrived.
        </Notice>
      )}
      <Failure error={failure} />
      <div role="status">
        {standing && (
          <Notice tone={tone} icon={icon} action={<Onward action={action} />}>
            <strong>{standing[0]}</strong> <Text>{standing[1]}</Text>
          </Notice>
        )}
      </div>
      {!standing && needsPasskey(action) && me.passkeys.length === 0 && (
        <Notice tone="warn" icon={Fingerprint} action={<Go href="/account">Add a passkey</Go>}>
          A vote on this action needs a passkey, and you have none yet.
        </Notice>
      )}
    </div>
  );
}

/** What follows this action in the Inbox, under the reader's filters. Null if nothing does. `j` goes there too. */
function useNext(id: string): string | null | undefined {
  const [, navigate] = useLocation();
  const { q = '', tool = '' } = Object.fromEntries(new URLSearchParams(inboxHref().slice(1)));
  const { data: waiting } = useActions({ q, tool, awaiting: 'me' });
  const next =
    waiting &&
    (nextAfter(
      id,
      waiting.map((each) => each.id),
    ) ??
      null);
  useShortcuts(next ? { j: () => navigate(`/actions/${next}`) } : {});
  return next;
}

export function Skip({ id }: { id: string }) {
  const next = useNext(id);
  return next && <Link href={`/actions/${next}`}>Skip</Link>;
}

function Onward({ action }: { action: Action }) {
  const next = useNext(action.id);
  if (action.supersededBy) {
    const words = action.code === 'asked_again' ? 'Go to the new action' : 'See the edit';
    return <Go href={`/actions/${action.supersededBy}`}>{words}</Go>;
  }
  if (next === undefined || action.status === 'unknown') return null;
  return next ? <Go href={`/actions/${next}`}>Next action</Go> : <Go href={inboxHref()}>Back to inbox</Go>;
}

function Go({ href, children }: { href: string; children: string }) {
  return (
    <Link className="button plain" href={href}>
      {children} <ArrowRight />
    </Link>
  );
}
