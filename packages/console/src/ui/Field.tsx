import { type ReactNode, useId } from 'react';

export interface ControlProps {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

interface Props {
  label: ReactNode;
  hint?: ReactNode;
  problem?: string;
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, hint, problem, children }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': `${id}-hint`, 'aria-invalid': Boolean(problem) })}
      <small id={`${id}-hint`} aria-live="polite">
        {problem ?? hint}
      </small>
    </div>
  );
}

/** For `onSubmit`: hands over the form's text fields by name. */
export function withFields(submit: (fields: Record<string, string | undefined>) => void) {
  return (event: { preventDefault(): void; currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
  };
}
