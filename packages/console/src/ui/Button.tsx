import { useMutation } from '@tanstack/react-query';
import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type MouseEvent, useEffect, useRef, useState } from 'react';
import { useSteady } from '../lib/steady.ts';

interface Props extends ComponentProps<'button'> {
  variant?: 'primary' | 'danger' | 'plain' | 'quiet';
  icon?: LucideIcon;
  /** Ignores presses but, unlike `disabled`, keeps the focus. */
  busy?: boolean;
}

export function Button({ variant = 'plain', icon: Icon, busy, onClick, children, ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button ${variant}`}
      aria-disabled={busy}
      // The second half of a double click lands on whatever the first half brought there.
      onClick={(event) => (busy || event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

/** A button that decides with one press. It takes no tap while it has only just come under the finger, and says so. */
export function DecidingButton({ onClick, busy, ...rest }: Props) {
  const ref = useRef<HTMLButtonElement>(null);
  const { isSteady, isStillSteady } = useSteady(ref);
  const [isRefused, setRefused] = useState(false);
  useEffect(() => {
    if (!isRefused) return;
    // It is said until the next click, other than the rest of a double click.
    const dismiss = ({ detail }: UIEvent) => setRefused(detail > 1);
    document.addEventListener('click', dismiss, { capture: true });
    return () => document.removeEventListener('click', dismiss, { capture: true });
  }, [isRefused]);

  function press(event: MouseEvent<HTMLButtonElement>) {
    // A key press goes to what has the focus, wherever that is.
    if (event.detail === 0 || isStillSteady()) onClick?.(event);
    else setRefused(true);
  }
  return (
    <>
      <Button {...rest} ref={ref} busy={busy} aria-disabled={busy || !isSteady} onClick={press} />
      {isRefused && (
        <span role="alert" className="refused-press">
          That press did nothing, because the button had only just come there. Check it and press again.
        </span>
      )}
    </>
  );
}

export function CopyButton({ text }: { text: string }) {
  const { mutate, isSuccess, isError } = useMutation({
    mutationFn: () => navigator.clipboard.writeText(text),
  });
  return (
    <Button icon={isSuccess ? Check : Copy} onClick={() => mutate()} aria-live="polite">
      {isError ? 'Copy it by hand' : isSuccess ? 'Copied' : 'Copy'}
    </Button>
  );
}
