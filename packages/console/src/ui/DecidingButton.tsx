import { type ComponentProps, useRef } from 'react';
import { useSteady } from '../lib/steady.ts';
import { Button } from './Button.tsx';

/** A button that decides with one press. It takes no tap while it has only just come under the finger. */
export function DecidingButton({ onClick, busy, ...rest }: ComponentProps<typeof Button>) {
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
