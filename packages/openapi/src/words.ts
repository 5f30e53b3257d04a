import { shorten } from '@secondkey/protocol';

const descriptionLengthMax = 400;

/** As every model provider takes it for a tool or an argument. */
export const plainName = (text: string) =>
  text
    .replace(/[^A-Za-z\d-]+/g, '_')
    .replace(/^[_-]+|[_-]+$/g, '')
    .slice(0, 64) || 'unnamed';

export const variableName = (...parts: string[]) =>
  plainName(
    parts
      .join('_')
      .replace(/([a-z\d])([A-Z][a-z])/g, '$1_$2')
      .replaceAll('-', '_'),
  ).toUpperCase();

/** The name, or the name with a number if it is taken. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name.slice(0, 60)}_${number}`;
  return free;
}

/** A text's first paragraph, on one line. */
export function gist(text: unknown): string | undefined {
  if (typeof text !== 'string') return undefined;
  const [first = ''] = text.trim().split(/\n\s*\n/);
  return shorten(first.replace(/\s+/g, ' '), descriptionLengthMax) || undefined;
}

const reserved =
  /^(as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|package|return|true|var|void|while|constructor|prototype)$/;

/** The CEL for a field. */
export const fieldOf = (owner: string, name: string) =>
  /^[A-Za-z_]\w*$/.test(name) && !reserved.test(name)
    ? `${owner}.${name}`
    : `${owner}[${JSON.stringify(name)}]`;
