// A word is a string in which Unicode's noncharacters stand for whatever the text of a command leaves open.

export const mark = {
  /** The shell's `*` and `?`, which never stand for a name's leading dot. */
  any: '\uFDD0',
  one: '\uFDD1',
  /** Any text within a name. */
  anyHidden: '\uFDD2',
  /** Any number of folders, without hidden ones and with them. */
  deep: '\uFDD3',
  deepHidden: '\uFDD4',
  digits: '\uFDD5',
  /** Any text at all. */
  unknown: '\uFDD6',
  /** Any text, which may also be several words. */
  loose: '\uFDD7',
  /** Where one word ends and the next begins. */
  gap: '\uFDD8',
  /** Stands for nothing. It tells apart the lines that different listings print. */
  listed: '\uFDD9',
} as const;

const marks = /[\uFDD0-\uFDD9]/g;
const looks = ['*', '?', '*', '**', '**', '#', '…', '…', ' '];

export const hasMarks = (word: string) => /[\uFDD0-\uFDD9]/.test(word);
/** Whether it can stand for several files. */
export const isWild = (word: string) => /[\uFDD0-\uFDD4]/.test(word);
export const isDeep = (name?: string) => name === mark.deep || name === mark.deepHidden;
export const isUnknown = (word: string) => /[\uFDD6\uFDD7]/.test(word);

export const shown = (word: string) =>
  word.replace(marks, (each) => looks[each.charCodeAt(0) - 0xfdd0] ?? '');

/** Text that a caller gave, in which a mark must not pass for one of ours. */
export const literal = (text: string) => text.replace(marks, mark.unknown);

/** Reads `*`, `?` and `[…]` in text as a program that does its own matching would. */
export function globbed(text: string, star: string = mark.any): string {
  const single = star === mark.any ? mark.one : star;
  return text
    .replace(/\[.*/s, (rest) => (/^\[\w[\w-]*\][^[]*$/.test(rest) ? rest.replace(/.*?\]/, star) : star))
    .replace(/(?<=^|\/)\*\*(?=\/|$)/g, mark.deep)
    .replace(/\*+/g, star)
    .replaceAll('?', single);
}

const bracesMax = 256;

/** `a{b,c}` as `ab` and `ac`. Undefined if that makes too many. */
export function expandBraces(text: string): string[] | undefined {
  const words = [text];
  for (let index = 0; index < words.length; ) {
    const word = words[index] ?? '';
    const group = [...word.matchAll(/\{([^{}]*)\}/g)].find(([, inner]) => inner?.includes(','));
    if (!group) {
      index++;
      continue;
    }
    const [before, after] = [word.slice(0, group.index), word.slice(group.index + group[0].length)];
    const choices = group[1]?.split(',') ?? [];
    if (words.length + choices.length > bracesMax || word.length > 4096) return undefined;
    words.splice(index, 1, ...choices.map((choice) => before + choice + after));
  }
  return [...new Set(words)];
}

/** Names that source files and build products have, and that secrets do not. */
const plainName = new RegExp(
  `^__\\w+__$|^[^.].*\\.(${[
    'py[cixo]?|ipynb|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|class|[ch](pp|xx)?|cc|cs|o|so|swift|rb|php|exs?',
    'lua|sh|sql|proto|md|rst|txt|html?|s?css|xml|json|ya?ml|toml|cfg|ini|csv|log|orig|rej|tmp|png|svg',
  ].join('|')})$`,
);

/**
 * The files under a folder that a search's filter picks. Strictly, `*.py` could pick `.env.py` or `.ssh/a.py`. It is
 * taken not to, or no search would be known to be harmless.
 */
export function filtered(folder: string, filter: string): string[] {
  return (expandBraces(shown(filter)) ?? ['*']).map((glob) => {
    const name = glob.replace(/\\(.)/gs, '$1');
    if (/^[*/]+$/.test(name)) return `${folder}/${mark.deepHidden}`;
    return plainName.test(name)
      ? `${folder}/${mark.deep}/${globbed(name)}`
      : `${folder}/${mark.deepHidden}/${globbed(name, mark.anyHidden)}`;
  });
}
