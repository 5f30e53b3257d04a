import type { Action, JsonObject } from '@secondkey/protocol';
import { Check, Fingerprint, Pencil, X } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { useMe } from '../../api/session.ts';
import { hasVoted, isReviewer, needsPasskey } from '../../lib/action.ts';
import { Button } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/CommentDialog.tsx';
import { EditDialog } from './edit/EditDialog.tsx';
import type { VoteRequest } from './requests.ts';

export function Decision({ action, args, vote }: { action: Action; args: JsonObject; vote: VoteRequest }) {
  const me = useMe();
  const [, navigate] = useLocation();
  const [form, setForm] = useState<'reject' | 'edit'>();
  if (action.status !== 'pending' || !isReviewer(me, action)) return null;

  function show(next?: typeof form) {
    if (!vote.isPending) vote.reset();
    setForm(next);
  }

  return (
    <>
      <div className="decision">
        <Button icon={X} disabled={vote.isPending} onClick={() => show('reject')}>
          Reject
        </Button>
        <Button icon={Pencil} disabled={vote.isPending} onClick={() => show('edit')}>
          Edit
        </Button>
        {!hasVoted(me, action) && (
          <Button
            variant="primary"
            icon={needsPasskey(action) ? Fingerprint : Check}
            busy={vote.isPending}
            onClick={() => vote.mutate({ decision: 'approve' })}
          >
            Approve
          </Button>
        )}
      </div>
      {form === 'reject' && (
        <CommentDialog
          title="Reject this action"
          hint="The agent reads this. Say what it should do instead."
          submit="Send rejection"
          request={vote}
          onSubmit={(comment) => vote.mutate({ decision: 'reject', comment })}
          onClose={() => show()}
        />
      )}
      {form === 'edit' && (
        <EditDialog
          action={action}
          args={args}
          request={vote}
          onSubmit={(edit) =>
            vote.mutate({ decision: 'edit', ...edit }, { onSuccess: ({ id }) => navigate(`/actions/${id}`) })
          }
          onClose={() => show()}
        />
      )}
    </>
  );
}
