import type { Action } from '@secondkey/protocol';
import { Check, Flag } from 'lucide-react';
import { useDraft } from '../../lib/drafts.ts';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/Dialog.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Quote } from '../../ui/Text.tsx';
import { useMay } from './permissions.ts';
import { useActionRequest } from './requests.ts';

export function SpotCheck({ action }: { action: Action }) {
  if (!action.spotCheck) return null;
  const { status, by, comment } = action.spotCheck;
  return (
    <Panel title="Spot check" className="spread">
      <div role="status">
        {status === 'open'
          ? 'This call ran without review. Does it look right?'
          : `${status === 'flagged' ? 'Flagged' : 'Acknowledged'} by ${by}.`}
        <Quote text={comment} />
      </div>
      <div className="buttons">
        <SpotCheckButtons action={action} />
      </div>
    </Panel>
  );
}

export function SpotCheckButtons({ action }: { action: Action }) {
  const [isFlagging, setFlagging] = useDraft<'flag'>(`${action.id} spot-check`);
  const check = useActionRequest<{ decision: 'acknowledge' | 'flag'; comment?: string }>(
    action,
    'spot-check',
  );
  const status = action.spotCheck?.status;
  const may = useMay(action);
  if (status === 'flagged' || !may.check) return null;
  return (
    <>
      <Button icon={Flag} onClick={() => setFlagging('flag')}>
        Flag
      </Button>
      {status === 'open' && (
        <DecidingButton
          icon={Check}
          busy={check.isPending}
          onClick={() => check.mutate({ decision: 'acknowledge' })}
        >
          Acknowledge
        </DecidingButton>
      )}
      {isFlagging ? (
        <CommentDialog
          about={`${action.id} spot-check`}
          title="Flag this call"
          hint="Say what looks wrong. A flag goes into the audit log, and does not undo the call."
          submit="Send flag"
          request={check}
          onSubmit={(comment) => check.mutate({ decision: 'flag', comment })}
          onClose={() => setFlagging(undefined)}
        />
      ) : (
        <Failure error={check.error} />
      )}
    </>
  );
}
