import { type ComponentProps, type ReactNode, useId } from 'react';
import { useTools } from '../api/queries.ts';
import { useTyped } from '../lib/drafts.ts';
import { limits } from '../lib/protocol.ts';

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

/** Any name can be typed, since a tool that only a pattern covers is in no list. */
export function ToolInput(props: ComponentProps<'input'>) {
  const list = useId();
  const { data: tools = [] } = useTools();
  return (
    <>
      <input {...props} list={list} placeholder="All tools" autoCapitalize="off" autoComplete="off" />
      <datalist id={list}>
        {tools.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export function InputField({
  label,
  hint,
  ...input
}: Pick<Props, 'label' | 'hint'> & ComponentProps<'input'>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input {...control} {...input} />}
    </Field>
  );
}

/** What is typed is kept as a draft under `about`. */
export function CommentField({
  about,
  hint,
  ...rest
}: { about: string; hint: string } & ComponentProps<'textarea'>) {
  const typed = useTyped(`${about} comment`);
  return (
    <Field label="Comment" hint={hint}>
      {(control) => <textarea {...control} {...rest} {...typed} maxLength={limits.commentLengthMax} />}
    </Field>
  );
}
