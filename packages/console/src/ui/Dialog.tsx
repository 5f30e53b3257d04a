import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { useDraft } from '../lib/drafts.ts';
import { Button } from './Button.tsx';
import { CommentField, withFields } from './Field.tsx';
import { Failure } from './Notice.tsx';

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and gives it back on closing. */
export function Dialog({ title, wide = false, onClose, children }: Props) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      data-wide={wide}
      aria-labelledby={id}
      onClose={({ currentTarget }) => currentTarget.open || onClose()}
    >
      <h2 id={id}>{title}</h2>
      {children}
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
  return (
    <>
      <Failure error={request.error} />
      <footer className="buttons">
        {children}
        <Button onClick={onBack}>Back</Button>
        <Button
          type={button.onClick ? 'button' : 'submit'}
          variant="primary"
          busy={request.isPending}
          {...button}
        >
          {label}
        </Button>
      </footer>
    </>
  );
}

interface CommentProps {
  /** The id of the action. */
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
  const [, setTyped] = useDraft(`${about} comment`);
  function close() {
    setTyped(undefined);
    onClose();
  }
  return (
    <Dialog title={title} onClose={close}>
      <form className="stack" onSubmit={withFields(({ comment }) => onSubmit(comment?.trim() || undefined))}>
        <CommentField about={about} hint={hint} name="comment" rows={3} required={isRequired} />
        <Confirm label={submit} variant={variant} request={request} onBack={close} />
      </form>
    </Dialog>
  );
}
