import {
  type ComponentProps,
  createContext,
  type ReactNode,
  use,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useIsSending } from '../api/changes.ts';
import { dropDrafts, workUnder } from '../lib/drafts.ts';
import { Button } from './Button.tsx';
import { CommentField, withFields } from './Field.tsx';
import { Doubts, Failure } from './Notice.tsx';

interface Props {
  title: string;
  wide?: boolean;
  /** The name under which its fields keep their drafts. Leaving the dialog asks before it discards them. */
  draft?: string;
  onClose: () => void;
  children: ReactNode;
}

const Drafting = createContext<{ draft: string; leave: () => void } | null>(null);

/** Open for as long as it is rendered. The browser keeps the focus inside, and gives it back on closing. */
export function Dialog({ title, wide = false, draft, onClose, children }: Props) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  const [isAsking, setAsking] = useState(false);
  const isSending = useIsSending(draft);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  function discard() {
    if (draft) dropDrafts(draft);
    onClose();
  }
  function leave() {
    // What is on its way cannot be discarded, and is needed again if it does not get through.
    if (isSending) return onClose();
    if (!draft || workUnder(draft).length === 0) return discard();
    // The browser does not let a page refuse every Escape, or a phone's Back.
    if (!ref.current?.open) ref.current?.showModal();
    setAsking(true);
  }

  return (
    <dialog
      ref={ref}
      data-wide={wide}
      aria-labelledby={id}
      onClose={({ target, currentTarget }) => target === currentTarget && !currentTarget.open && leave()}
    >
      <h2 id={id}>{title}</h2>
      <Drafting value={draft ? { draft, leave } : null}>{children}</Drafting>
      {isAsking && (
        <Dialog title="Discard what you wrote?" onClose={() => setAsking(false)}>
          <footer className="buttons">
            <Button onClick={() => setAsking(false)}>Keep writing</Button>
            <Button variant="danger" onClick={discard}>
              Discard
            </Button>
          </footer>
        </Dialog>
      )}
    </dialog>
  );
}

interface Request {
  isPending: boolean;
  error: Error | null;
}

interface ConfirmProps extends ComponentProps<typeof Button> {
  label: string;
  request: Request;
  onBack: () => void;
}

/** The end of a dialog: what went wrong, the way back, and the button that sends. Without `onClick`, that submits. */
export function Confirm({ label, request, onBack, children, ...button }: ConfirmProps) {
  const drafting = use(Drafting);
  const isSending = useIsSending(drafting?.draft);
  return (
    <>
      <Doubts />
      <Failure error={request.error} />
      <footer className="buttons">
        {children}
        <Button onClick={drafting?.leave ?? onBack}>Back</Button>
        <Button
          type={button.onClick ? 'button' : 'submit'}
          variant="primary"
          busy={request.isPending || isSending}
          {...button}
        >
          {label}
        </Button>
      </footer>
    </>
  );
}

interface CommentProps {
  /** The name of its draft: the subject, and then the purpose. */
  about: string;
  title: string;
  hint: string;
  submit: string;
  variant?: 'primary' | 'danger';
  isRequired?: boolean;
  request: Request;
  onSubmit: (comment: string | undefined) => void;
  onClose: () => void;
}

/** Confirms a decision, with a comment if the person has one. */
export function CommentDialog(props: CommentProps) {
  const { about, title, hint, submit, variant = 'danger', isRequired, request, onSubmit, onClose } = props;
  return (
    <Dialog title={title} draft={about} onClose={onClose}>
      <form className="stack" onSubmit={withFields(({ comment }) => onSubmit(comment?.trim() || undefined))}>
        <CommentField about={about} hint={hint} name="comment" rows={3} required={isRequired} />
        <Confirm label={submit} variant={variant} request={request} onBack={onClose} />
      </form>
    </Dialog>
  );
}
