import { useDraft } from '../lib/drafts.ts';
import { limits } from '../lib/protocol.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { Field, withFields } from './Field.tsx';
import { Failure } from './Notice.tsx';

interface Props {
  /** The id of the action. */
  about: string;
  title: string;
  hint: string;
  submit: string;
  variant?: 'primary' | 'danger';
  isRequired?: boolean;
  request: { isPending: boolean; error: Error | null };
  onSubmit: (comment: string | undefined) => void;
  onClose: () => void;
}

/** Confirms a decision, with a comment if the person has one. */
export function CommentDialog({
  about,
  title,
  hint,
  submit,
  variant = 'danger',
  isRequired,
  request,
  onSubmit,
  onClose,
}: Props) {
  const [typed = '', setTyped] = useDraft(`${about} comment`);
  function close() {
    setTyped(undefined);
    onClose();
  }
  return (
    <Dialog title={title} onClose={close}>
      <form className="stack" onSubmit={withFields(({ comment }) => onSubmit(comment?.trim() || undefined))}>
        <Field label="Comment" hint={hint}>
          {(control) => (
            <textarea
              {...control}
              name="comment"
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              rows={3}
              required={isRequired}
              maxLength={limits.commentLengthMax}
            />
          )}
        </Field>
        <Failure error={request.error} />
        <footer className="buttons">
          <Button onClick={close}>Back</Button>
          <Button type="submit" variant={variant} busy={request.isPending}>
            {submit}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
