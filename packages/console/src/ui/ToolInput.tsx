import { type ComponentProps, useId } from 'react';
import { useTools } from '../api/queries.ts';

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
