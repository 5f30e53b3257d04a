import type { Action } from '@secondkey/protocol';
import { useIsSending } from '../../api/changes.ts';
import { useMe } from '../../api/session.ts';
import { hasVoted } from '../../lib/action.ts';
import { dropDrafts, useDraft, workUnder } from '../../lib/drafts.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Quote } from '../../ui/Text.tsx';

type Typed = string | [name: string, text: string | null][];

const linesOf = (typed: Typed) =>
  typeof typed === 'string' ? typed : typed.map(([name, text]) => `${name}: ${text ?? 'left out'}`);

/** What the reader was typing in a form that the action has moved past. */
export function Unsent({ action }: { action: Action }) {
  const me = useMe();
  const { id, status, closedBy, spotCheck } = action;
  const hasClosedIt = closedBy?.id === me.id;
  return (
    <>
      {status !== 'pending' && <Left draft={`${id} vote`} mayBeOwn={hasVoted(me, action)} />}
      {!['proposed', 'pending', 'approved'].includes(status) && (
        <Left draft={`${id} cancel`} mayBeOwn={hasClosedIt} />
      )}
      {status !== 'unknown' && <Left draft={`${id} resolution`} mayBeOwn={hasClosedIt} />}
      {spotCheck?.status === 'flagged' && (
        <Left draft={`${id} spot-check`} mayBeOwn={spotCheck.by === me.id} />
      )}
    </>
  );
}

/** With `mayBeOwn`, the reader's own decision is on record, and may be this draft's if the gate could not tell. */
function Left({ draft, mayBeOwn }: { draft: string; mayBeOwn: boolean }) {
  const [isOpen] = useDraft<unknown>(draft);
  const isSending = useIsSending(draft);
  const lines = (workUnder(draft) as Typed[]).flatMap(linesOf);
  if (!isOpen || isSending || lines.length === 0) return null;
  return (
    <Notice tone="warn" role="alert" action={<Button onClick={() => dropDrafts(draft)}>Discard</Button>}>
      {mayBeOwn ? (
        <>
          <strong>A decision of yours is on record below.</strong> This tab still holds what you wrote:
        </>
      ) : (
        <>
          <strong>This was settled while you were typing.</strong> What you wrote did not take effect:
        </>
      )}
      <Quote text={lines.join('\n')} />
    </Notice>
  );
}
