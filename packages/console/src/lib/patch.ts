// Codex's `apply_patch`. Codex forgives more than this does, and not alike in every version, so only the plain form is read.
import type { FileChange, Lines } from './file-changes.ts';

const header = /^\*\*\* (Add|Delete|Update) File: (.+)$/;
const move = /^\*\*\* Move to: (.+)$/;
/** Codex trims these from a path, or could take the line for another kind once it has. */
const ambiguous = /\r|^\*\*\* [^:\n]+: [\s\u0085]|^\*\*\*[^\n]*[ \t\u0085]$/m;
const lookalike = /^ [\s\u0085]*(\*\*\*|@@)/;

function runsOf(lines: string[]): Lines[] {
  const runs: Lines[] = [];
  for (const line of lines) {
    const [added, removed, value] = [line[0] === '+', line[0] === '-', `${line.slice(1)}\n`];
    const last = runs.at(-1);
    if (last?.added === added && last.removed === removed) last.value += value;
    else runs.push({ added, removed, value });
  }
  return runs;
}

/** Splits before each line that passes the test. */
function sections(lines: string[], isStart: (line: string) => boolean): string[][] {
  const found: string[][] = [];
  for (const line of lines) {
    if (found.length === 0 || isStart(line)) found.push([]);
    found.at(-1)?.push(line);
  }
  return found;
}

function hunkOf(lines: string[]): FileChange['hunks'][number] | undefined {
  const start = /^@@(?: (.+))?$/.exec(lines[0] ?? '');
  const isAtEnd = lines.at(-1) === '*** End of File';
  const body = lines.slice(start ? 1 : 0, isAtEnd ? -1 : undefined);
  if (body.length === 0 || body.some((line) => /^[^ +-]/.test(line) || lookalike.test(line)))
    return undefined;
  // With no old line to find, Codex appends, whatever the heading says.
  const isAppended = body.every((line) => line.startsWith('+'));
  const note = isAtEnd || isAppended ? 'At the end of the file' : start?.[1] && `After: ${start[1]}`;
  return { note, lines: runsOf(body) };
}

function fileOf([first = '', ...body]: string[]): FileChange | undefined {
  const [, verb, path] = header.exec(first) ?? [];
  if (path === undefined || path !== path.trim()) return undefined;
  if (verb === 'Delete') return body.length === 0 ? { kind: 'delete', path, hunks: [] } : undefined;
  if (verb === 'Add')
    return body.every((line) => line.startsWith('+'))
      ? { kind: 'write', path, hunks: [{ lines: runsOf(body) }] }
      : undefined;
  const to = move.exec(body[0] ?? '')?.[1];
  const hunks = sections(body.slice(to ? 1 : 0), (line) => line.startsWith('@@')).map(hunkOf);
  return hunks.length > 0 && hunks.every((hunk) => hunk !== undefined)
    ? { kind: 'edit', path, to, hunks }
    : undefined;
}

/** Nothing, unless every line of the patch is understood. */
export function readPatch(patch: string): FileChange[] | undefined {
  const [first, ...lines] = patch.trim().split('\n');
  if (first !== '*** Begin Patch' || lines.pop() !== '*** End Patch' || ambiguous.test(patch))
    return undefined;
  const files = sections(lines, (line) => header.test(line)).map(fileOf);
  return files.length > 0 && files.every((file) => file !== undefined) ? files : undefined;
}
