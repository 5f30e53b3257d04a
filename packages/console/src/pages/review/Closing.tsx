import type { Action } from '@secondkey/protocol';
import { askerOf } from '../../lib/action.ts';
import { useDraft } from '../../lib/drafts.ts';
import { Button } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/Dialog.tsx';
import { useMay } from './permissions.ts';
import { useActionRequest } from './requests.ts';

const outcomes = {
  executed: {
    title: 'The call took effect',
    hint: 'Whoever asked for it is told not to repeat it. Say how you know.',
  },
  failed: {
    title: 'The call took no effect',
    hint: 'It may then be proposed again. Say how you know.',
  },
};
type Outcome = keyof typeof outcomes;

export function Resolution({ action }: { action: Action }) {
  const may = useMay(action);
  const [outcome, setOutcome] = useDraft<Outcome>(`${action.id} resolution`);
  const resolve = useActionRequest<{ outcome: Outcome; comment?: string }>(action, 'resolution');
  if (action.status !== 'unknown' || !may.resolve) return null;
  return (
    <>
      <div className="decision">
        <Button onClick={() => setOutcome('failed')}>Mark as failed</Button>
        <Button onClick={() => setOutcome('executed')}>Mark as executed</Button>
      </div>
      {outcome && (
        <CommentDialog
          about={`${action.id} resolution ${outcome}`}
          {...outcomes[outcome]}
          submit="Resolve"
          variant="primary"
          request={resolve}
          onSubmit={(comment) => resolve.mutate({ outcome, comment })}
          onClose={() => setOutcome(undefined)}
        />
      )}
    </>
  );
}

export function Cancel({ action }: { action: Action }) {
  const may = useMay(action);
  const [isAsking, setAsking] = useDraft<true>(`${action.id} cancel`);
  const cancel = useActionRequest<{ comment?: string }>(action, 'cancel');
  if (!may.cancel || !['proposed', 'pending', 'approved'].includes(action.status)) return null;
  return (
    <>
      <Button variant="quiet" onClick={() => setAsking(true)}>
        Cancel this action
      </Button>
      {isAsking && (
        <CommentDialog
          about={`${action.id} cancel`}
          title="Cancel this action"
          hint={`The call will not run. ${askerOf(action)} reads this.`}
          submit="Send cancellation"
          request={cancel}
          onSubmit={(comment) => cancel.mutate({ comment })}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
