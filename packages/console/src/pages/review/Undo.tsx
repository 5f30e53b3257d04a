import type { Action } from '@secondkey/protocol';
import { Undo2 } from 'lucide-react';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { useAction } from '../../api/queries.ts';
import { Button } from '../../ui/Button.tsx';
import { Confirm, Dialog } from '../../ui/Dialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useMay } from './permissions.ts';
import { useActionRequest } from './requests.ts';

export function Undo({ action }: { action: Action }) {
  const may = useMay(action);
  const [, navigate] = useLocation();
  const [isAsking, setAsking] = useState(false);
  const undo = useActionRequest(action, 'undo');
  const ask = () => undo.mutate({}, { onSuccess: ({ id }) => navigate(`/actions/${id}`) });
  const { data: rollback } = useAction(action.undoneBy ?? action.id);
  const cameToNothing = rollback?.final && rollback.status !== 'executed' && !rollback.supersededBy;
  const isOffered = action.undoable && !action.erasedAt && (!action.undoneBy || cameToNothing || isAsking);
  if (action.status !== 'executed' || !isOffered || !may.undo) return null;
  return (
    <div className="decision">
      <Button icon={Undo2} onClick={() => setAsking(true)}>
        Undo
      </Button>
      {isAsking && (
        <Dialog title="Ask for a rollback" onClose={() => setAsking(false)}>
          <p>
            A rollback is a new action. Policy judges it like any other, and you cannot approve it yourself.
          </p>
          <Confirm label="Ask for it" request={undo} onBack={() => setAsking(false)} onClick={ask} />
        </Dialog>
      )}
    </div>
  );
}

/** The way from a rollback to what it undoes, and back. */
export function UndoLinks({ action: { undoes, undoneBy } }: { action: Action }) {
  return (
    <>
      {undoes && (
        <Notice tone="accent" icon={Undo2}>
          This is a rollback of <Link href={`/actions/${undoes}`}>an earlier action</Link>.
        </Notice>
      )}
      {undoneBy && <Rollback id={undoneBy} />}
    </>
  );
}

function Rollback({ id }: { id: string }) {
  const { status, supersededBy } = useAction(id).data ?? {};
  if (supersededBy) return <Rollback id={supersededBy} />;
  const link = <Link href={`/actions/${id}`}>a rollback</Link>;
  return (
    <Notice tone="accent" icon={Undo2}>
      {status === 'executed' ? (
        <>
          <strong>This was undone</strong> by {link}.
        </>
      ) : (
        <>Someone asked for {link} of this action.</>
      )}
    </Notice>
  );
}
