import { Search, SearchX } from 'lucide-react';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { useSearchParams } from 'wouter';
import { useDebounced, useShortcuts } from '../../lib/hooks.ts';
import { ToolInput } from '../../ui/Field.tsx';
import { Empty } from '../../ui/states.tsx';
import { ActionList } from './ActionList.tsx';

/** A filter lives in the address, so that it survives a visit to an action and can be shared. */
export function useFilter(name: string) {
  const [search, setSearch] = useSearchParams();
  function set(value: string) {
    const changed = new URLSearchParams(search);
    if (value) changed.set(name, value);
    else changed.delete(name);
    setSearch(changed, { replace: true });
  }
  return [search.get(name) ?? '', set] as const;
}

/** A filter that is typed, once the typing has paused. */
export function useTypedFilter(name: string): string {
  const [text] = useFilter(name);
  return useDebounced(text.replace(/\p{Cc}/gu, ' ').trim(), 200);
}

/** The part of a list's query that `Filters` sets. */
export function useFilters() {
  const [q, tool] = [useTypedFilter('q'), useTypedFilter('tool')];
  return { filters: { q, tool }, isFiltered: Boolean(q || tool) };
}

export function FilterField({ name, label, type }: { name: string; label: string; type?: 'date' }) {
  const [value, set] = useFilter(name);
  return (
    <label className="filter">
      {label}
      <input type={type} value={value} autoCapitalize="off" onChange={({ target }) => set(target.value)} />
    </label>
  );
}

export function Filters({ children }: { children?: ReactNode }) {
  const [text, setText] = useFilter('q');
  const [tool, setTool] = useFilter('tool');
  const input = useRef<HTMLInputElement>(null);
  useShortcuts({ '/': () => input.current?.select() });

  return (
    <search className="filters">
      <div className="search">
        <Search />
        <input
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Search actions"
          title={'Quote an "exact phrase". End the start of an id with *.'}
          maxLength={200}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={({ key, currentTarget }) => ['Enter', 'ArrowDown'].includes(key) && currentTarget.blur()}
        />
        <kbd aria-hidden>/</kbd>
      </div>
      <ToolInput aria-label="Tool" value={tool} onChange={({ target }) => setTool(target.value)} />
      {children}
    </search>
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  options: (readonly [value: string, label: string])[];
}

export function Choice({ name, label, options }: ChoiceProps) {
  const [chosen, choose] = useFilter(name);
  return (
    <select aria-label={label} value={chosen} onChange={({ target }) => choose(target.value)}>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

const noMatch = (
  <Empty icon={SearchX} title="Nothing matches">
    Try other words, or clear a filter. An id or a number must be whole, unless it ends in *.
  </Empty>
);

/** The list beneath the filters. `empty` is for when none is set. */
export function Matches({
  isFiltered,
  empty,
  ...list
}: ComponentProps<typeof ActionList> & { isFiltered: boolean }) {
  return (
    <>
      <div className="card">
        <ActionList {...list} empty={isFiltered ? noMatch : empty} />
      </div>
      <p className="key-hints">
        <kbd>j</kbd> <kbd>k</kbd> to move <kbd>Enter</kbd> to open <kbd>/</kbd> to search
      </p>
    </>
  );
}
