import { type ControlProps, Field } from '../../../ui/Field.tsx';
import { Text } from '../../../ui/Text.tsx';
import type { ArgumentField } from './fields.ts';

interface Props {
  field: ArgumentField;
  /** Null if it is left out. */
  value: string | null;
  problem?: string;
  onChange: (text: string | null) => void;
}

export function ArgumentInput({ field, value: typed, problem, onChange }: Props) {
  const value = typed ?? '';
  const { name, kind, choices, isRequired, description } = field;
  const notes = [!isRequired && 'Optional', kind === 'json' && 'Written as JSON', description];

  function control(props: ControlProps) {
    const shared = {
      ...props,
      value,
      onChange: (event: { target: { value: string } }) => onChange(event.target.value),
    };
    if (kind === 'number') return <input {...shared} inputMode="decimal" autoComplete="off" />;
    if (kind !== 'choice') {
      const rows = Math.min(10, value.split('\n').length + Math.floor(value.length / 60));
      return <textarea {...shared} className={kind} rows={rows} spellCheck={false} autoCapitalize="off" />;
    }
    return (
      <select {...shared}>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {choice || 'Leave out'}
          </option>
        ))}
      </select>
    );
  }

  return (
    <>
      <Field
        label={<Text>{name}</Text>}
        hint={<Text>{notes.filter(Boolean).join(' · ')}</Text>}
        problem={problem}
      >
        {control}
      </Field>
      {kind === 'text' && !isRequired && field.initial !== '' && (
        <label className="check">
          <input
            type="checkbox"
            checked={typed === null}
            onChange={({ target }) => onChange(target.checked ? null : field.initial)}
          />{' '}
          Leave it out
        </label>
      )}
    </>
  );
}
