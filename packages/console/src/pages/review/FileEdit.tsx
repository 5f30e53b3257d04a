import type { JsonObject } from '@secondkey/protocol';
import { diffWordsWithSpace } from 'diff';
import { useMemo } from 'react';
import { type FileChange, fileChangesOf, type Lines as Change } from '../../lib/file-changes.ts';
import { countOf } from '../../lib/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { Text } from '../../ui/Text.tsx';

const contextLines = 3;
/** Past this in all, changed words are not picked out. */
const wordsMsMax = 400;

const kinds = {
  edit: { verb: 'Changes', unknown: '' },
  write: {
    verb: 'Writes',
    unknown: 'This is its whole new text. If the file exists, its old text is lost, and is not known here.',
  },
  delete: { verb: 'Deletes', unknown: 'Its text is not known here.' },
};

/** The change that a coding agent's call would make. */
export function FileEdit({ tool, args }: { tool: string; args: JsonObject }) {
  const files = useMemo(() => fileChangesOf(tool, args), [tool, args]);
  if (files === undefined) return null;
  if (typeof files === 'string')
    return (
      <Panel title="The change" className="file-edit">
        <p>This patch is not in the plain form, so here it is whole.</p>
        <Text keepLines>{files}</Text>
      </Panel>
    );
  const timeout = wordsMsMax / files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines)).length;
  return (
    <Panel title="The change" className="file-edit">
      {files.map((file, index) => (
        <File key={index} file={file} timeout={timeout} />
      ))}
    </Panel>
  );
}

function File({ file: { kind, path, to, hunks }, timeout }: { file: FileChange; timeout: number }) {
  const { verb, unknown } = kinds[kind];
  return (
    <section>
      {path !== undefined && (
        <h3>
          {verb} <Text>{path}</Text>
        </h3>
      )}
      {to && (
        <p>
          Moves it to <Text>{to}</Text>, in place of any file there.
        </p>
      )}
      {unknown && <p>{unknown}</p>}
      {hunks.map(({ note, lines }, place) => (
        <section key={place}>
          {note && (
            <p>
              <Text>{note}</Text>
            </p>
          )}
          {lines.map((change, index) => (
            <Lines
              key={index}
              change={change}
              other={lines[change.removed ? index + 1 : index - 1]}
              timeout={timeout}
            />
          ))}
        </section>
      ))}
    </section>
  );
}

/** `other` is what took the place of these lines, or whose place they took. */
function Lines({ change, other, timeout }: { change: Change; other: Change | undefined; timeout: number }) {
  const { value, added, removed } = change;
  const words = useMemo(() => {
    if (!other || !(added ? other.removed : removed && other.added)) return undefined;
    const all = added
      ? diffWordsWithSpace(other.value, value, { timeout })
      : diffWordsWithSpace(value, other.value, { timeout });
    return all?.filter((word) => (added ? !word.removed : !word.added));
  }, [value, added, removed, other, timeout]);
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
