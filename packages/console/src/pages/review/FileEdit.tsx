import type { JsonObject } from '@secondkey/protocol';
import { type Change, diffLines, diffWordsWithSpace } from 'diff';
import { useMemo } from 'react';
import { countOf } from '../../lib/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { Text } from '../../ui/Text.tsx';

const contextLines = 3;
/** Past this, the texts are shown whole, one after the other. */
const limit = { timeout: 200 };

const pairs = [
  ['old_string', 'new_string'],
  ['oldText', 'newText'],
  ['old_str', 'new_str'],
] as const;

/** The change that a coding agent's edit would make. */
export function FileEdit({ args }: { args: JsonObject }) {
  const [before, after] =
    pairs
      .map((names) => names.map((name) => args[name]))
      .find((texts) => texts.every((text) => typeof text === 'string')) ?? [];
  const changes = useMemo(
    () => (before === undefined || after === undefined ? undefined : changesOf(before, after)),
    [before, after],
  );
  if (!changes) return null;
  return (
    <Panel title="The change" className="file-edit">
      {changes.map((change, index) => (
        <Lines key={index} change={change} other={changes[change.removed ? index + 1 : index - 1]} />
      ))}
    </Panel>
  );
}

function changesOf(before: string, after: string): Change[] {
  const whole = { added: false, removed: false, count: 1 };
  return (
    diffLines(before, after, limit) ?? [
      { ...whole, value: before, removed: true },
      { ...whole, value: after, added: true },
    ]
  );
}

/** `other` is what took the place of these lines, or whose place they took. */
function Lines({ change, other }: { change: Change; other: Change | undefined }) {
  const { value, added, removed } = change;
  const words = useMemo(() => {
    if (!other || !(added ? other.removed : removed && other.added)) return undefined;
    const all = added
      ? diffWordsWithSpace(other.value, value, limit)
      : diffWordsWithSpace(value, other.value, limit);
    return all?.filter((word) => (added ? !word.removed : !word.added));
  }, [value, added, removed, other]);
  if (!added && !removed) return <Unchanged text={value} />;

  const Block = added ? 'ins' : 'del';
  return (
    <Block>
      {(words ?? [{ value, added: false, removed: false }]).map((word, index) => {
        const text = (
          <Text key={index} keepLines>
            {word.value}
          </Text>
        );
        return word.added || word.removed ? <mark key={index}>{text}</mark> : text;
      })}
    </Block>
  );
}

function Unchanged({ text }: { text: string }) {
  const lines = text.split(/(?<=\n)/);
  const part = (from: number, to?: number) => (
    <div>
      <Text keepLines>{lines.slice(from, to).join('')}</Text>
    </div>
  );
  if (lines.length <= 3 * contextLines) return part(0);
  return (
    <>
      {part(0, contextLines)}
      <details>
        <summary>{countOf(lines.length - 2 * contextLines, 'unchanged line')}</summary>
        {part(contextLines, -contextLines)}
      </details>
      {part(-contextLines)}
    </>
  );
}
