import { Search, SearchX } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useSearchParams } from 'wouter';
import { useTools } from '../../api/queries.ts';
import { useDebounced, useShortcuts } from '../../lib/hooks.ts';
import { Empty } from '../../ui/states.tsx';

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

/** The part of a list's query that `Filters` sets. */
export function useFilters() {
  const [text] = useFilter('q');
  const [tool] = useFilter('tool');
  const q = useDebounced(text.replace(/\p{Cc}/gu, ' ').trim(), 200);
  return { filters: { q, tool }, isFiltered: Boolean(q || tool) };
}

export function Filters({ children }: { children?: ReactNode }) {
  const [text, setText] = useFilter('q');
  const { data: tools = [] } = useTools();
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
          maxLength={200}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={({ key, currentTarget }) => ['Enter', 'ArrowDown'].includes(key) && currentTarget.blur()}
        />
        <kbd aria-hidden>/</kbd>
      </div>
      <Choice
        name="tool"
        label="Tool"
        options={[['', 'All tools'], ...tools.map(({ name }) => [name, name] as const)]}
      />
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

export function NoMatch() {
  return (
    <Empty icon={SearchX} title="Nothing matches">
      Try other words, or clear a filter.
    </Empty>
  );
}

export function KeyHints() {
  return (
    <p className="key-hints">
      <kbd>j</kbd> <kbd>k</kbd> to move <kbd>Enter</kbd> to open <kbd>/</kbd> to search
    </p>
  );
}
