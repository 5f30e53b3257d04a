import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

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
