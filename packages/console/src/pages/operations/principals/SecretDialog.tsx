import { Button } from '../../../ui/Button.tsx';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Held, isHeld } from '../../../ui/Held.tsx';

export function SecretDialog({
  title,
  secret,
  answer,
  onClose,
}: {
  title: string;
  secret: string;
  /** That it came with. */
  answer: object;
  onClose: () => void;
}) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Held answer={answer} />
      <p>Copy it now. It is shown only once{isHeld(answer) && ', and works after that approval'}.</p>
      <code className="secret">{secret}</code>
      <footer className="buttons">
        <CopyButton text={secret} />
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}
