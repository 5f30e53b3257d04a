import type { ReactNode } from 'react';
import { showHidden } from '../lib/protocol.ts';

/** Past this many, escapes are still shown but not highlighted, so that no text can freeze the page. */
const highlightsMax = 200;

/** Text that somebody else wrote. A hidden character shows as an escape, set apart from a typed one. */
export function Text({ children: text, keepLines = false }: { children: string; keepLines?: boolean }) {
  // Among lines, a tab and a CRLF are layout.
  const visible = (part: string) =>
    keepLines
      ? part.replace(/[^\t\r]+|\r(?!\n)/g, (run) => showHidden(run, { keepLines }))
      : showHidden(part);
  const parts: ReactNode[] = [];
  let end = 0;
  for (const { 0: character, index } of text.matchAll(/\r\n|[^ -~]/gu)) {
    if (parts.length >= highlightsMax * 2) break;
    const shown = visible(character);
    if (shown === character) continue;
    parts.push(
      text.slice(end, index),
      <span key={index} className="escape" title="A hidden character">
        {shown}
      </span>,
    );
    end = index + character.length;
  }
  return (
    <bdi className="text" dir="ltr">
      {parts}
      {visible(text.slice(end))}
    </bdi>
  );
}

/** A tool with no summary of its own gets its name and raw arguments, which make a poor headline. */
export function Summary({ tool, text }: { tool: string; text: string }) {
  if (!text.startsWith(`${tool} {`)) return <Text>{text}</Text>;
  return (
    <span className="raw-summary">
      {tool}{' '}
      <code>
        <Text>{text.slice(tool.length + 1)}</Text>
      </code>
    </span>
  );
}

/** A person's comment, if they left one. */
export function Quote({ text }: { text: string | null | undefined }) {
  return (
    text && (
      <blockquote>
        <Text keepLines>{text}</Text>
      </blockquote>
    )
  );
}
