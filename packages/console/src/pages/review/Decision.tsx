import type { Action, JsonObject } from '@secondkey/protocol';
import { Check, Fingerprint, Pencil, X } from 'lucide-react';
import { useLocation } from 'wouter';
import { useIsSending } from '../../api/changes.ts';
import { askerOf, needsPasskey } from '../../lib/action.ts';
import { useDraft } from '../../lib/drafts.ts';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/Dialog.tsx';
import { EditDialog } from './edit/EditDialog.tsx';
import { useMay } from './permissions.ts';
import type { VoteRequest } from './requests.ts';

interface Props {
  action: Action;
  args: JsonObject;
  vote: VoteRequest;
  mayApprove: boolean;
}

export function Decision({ action, args, vote, mayApprove }: Props) {
  const may = useMay(action);
  const [, navigate] = useLocation();
  const [form, setForm] = useDraft<'reject' | 'edit'>(`${action.id} vote`);
  const isSending = useIsSending(`${action.id} vote`) || vote.isPending;
  if (action.status !== 'pending' || !may.vote) return null;

  function show(next?: typeof form) {
    if (!vote.isPending) vote.reset();
    setForm(next);
  }

  return (
    <>
      <div className="decision">
        <Button icon={X} disabled={isSending} onClick={() => show('reject')}>
          Reject
        </Button>
        {action.runBy !== 'approval' && (
          <Button icon={Pencil} disabled={isSending} onClick={() => show('edit')}>
            Edit
          </Button>
        )}
        {mayApprove && may.approve && (
          <DecidingButton
            variant="primary"
            icon={needsPasskey(action) ? Fingerprint : Check}
            busy={isSending}
            onClick={() => vote.mutate({ decision: 'approve' })}
          >
            Approve
          </DecidingButton>
        )}
      </div>
      {form === 'reject' && (
        <CommentDialog
          about={`${action.id} vote reject`}
          title="Reject this action"
          hint={`${askerOf(action)} reads this. Say what should be done instead.`}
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
