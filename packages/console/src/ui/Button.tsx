import { useMutation } from '@tanstack/react-query';
import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, useRef } from 'react';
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

/** A button that decides with one press. It takes no tap while it has only just come under the finger. */
export function DecidingButton({ onClick, busy, ...rest }: Props) {
  const ref = useRef<HTMLButtonElement>(null);
  const { isSteady, isStillSteady } = useSteady(ref);
  return (
    <Button
      {...rest}
      ref={ref}
      busy={busy}
      aria-disabled={busy || !isSteady}
      // A key press goes to what has the focus, wherever that is.
      onClick={(event) => (event.detail === 0 || isStillSteady()) && onClick?.(event)}
    />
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
