// Globs come from a model and from files, so none may make a regular expression that takes long.

/** The look cannot say what a call would reach. Policy is then told nothing, and asks. */
export class CannotTell extends Error {}

const deepsMax = 3;
const choicesMax = 256;
let groups = 0;

const token = /\\.|\[[!^]?\]?[^\]]*\]|./gs;
const escaped = (text: string) => text.replace(/[^\w\s\u0080-\uffff]/g, '\\$&');

function sourceOfToken(each: string): string {
  if (each === '?') return '[^/]';
  if (each.length === 1 || each.startsWith('\\')) return escaped(each.slice(-1));
  if (/\[[:.=]|\\/.test(each)) throw new CannotTell();
  return `[${/^\[[!^]/.test(each) ? '^/' : ''}${each.replace(/^\[[!^]?|\]$/g, '').replace(/[\]^]|^-/g, '\\$&')}]`;
}

/** Each piece between two stars is taken where it first fits, and never tried again. */
function sourceOfName(name: string): string {
  const pieces = [''];
  for (const each of name.match(token) ?? [])
    pieces.push(each === '*' ? '' : pieces.pop() + sourceOfToken(each));
  const [first = '', ...rest] = pieces;
  const last = rest.pop();
  const middle = rest.filter(Boolean).map((piece) => `(?=(?<g${++groups}>[^/]*?${piece}))\\k<g${groups}>`);
  return first + middle.join('') + (last === undefined ? '' : `[^/]*${last}`);
}

function sourceOf(glob: string): string {
  const names = glob.split('/').filter((name, index, all) => name !== '**' || all[index - 1] !== '**');
  if (names.filter((name) => name === '**').length > deepsMax) throw new CannotTell();
  const last = names.length - 1;
  return names
    .map((name, index) => {
      if (name === '**') return index === last ? '.+' : '(?:.*/)?';
      return sourceOfName(name) + (index === last ? '' : '/');
    })
    .join('');
}

/** `a{b,c}` as `ab` and `ac`. */
export function choicesOf(glob: string): string[] {
  const [, before, inner, after] = /^(.*)(?<!\\)\{([^{}]*)\}(.*)$/s.exec(glob) ?? [];
  if (inner === undefined) return [glob];
  if (glob.length > 1024 || glob.split(/[{,]/).length > choicesMax) throw new CannotTell();
  const choices: string[] = [];
  for (const each of inner.split(',')) {
    if (choices.push(...choicesOf(before + each + after)) > choicesMax) throw new CannotTell();
  }
  return choices;
}

/** Matches the whole of a text against any of the globs. */
export function matcher(globs: readonly string[], flags: '' | 'i' = ''): RegExp {
  try {
    return new RegExp(`^(?:${globs.map(sourceOf).join('|') || '(?!)'})$`, `s${flags}`);
  } catch {
    throw new CannotTell();
  }
}

/** For a glob that takes files in, where reading it too widely does no harm. */
export const generous = (globs: readonly string[]) =>
  matcher([...new Set([...globs, ...globs.flatMap(choicesOf)])], 'i');

export const lastName = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const under = (folder: string, name: string) => (folder.endsWith('/') ? folder : `${folder}/`) + name;
