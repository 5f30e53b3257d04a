// What a search means. The index knows only words, so it finds candidates, and these rules say which of them match.
import type { Action } from '@secondkey/protocol';

const spaceless = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const letter = String.raw`(?:(?![${spaceless}])[\p{L}\p{M}])`;
const wordly = String.raw`(?:${letter}|\p{N})`;
const word = new RegExp(String.raw`[${spaceless}]|${letter}+|\p{N}+`, 'gu');
const wordLengthMax = 40;

const folded = (text: string) => text.normalize('NFKC').toLowerCase();

export function wordsIn(text: string): string[] {
  return (folded(text).match(word) ?? []).map((each) =>
    each.length > wordLengthMax ? Array.from(each).slice(0, wordLengthMax).join('') : each,
  );
}

/** One thing that a search asks for. */
export interface Need {
  /** A match has every word of one of these lists. A word that ends in `*` need only start one. */
  spellings: string[][];
  /** What its text must then hold, where the words alone do not settle it. */
  pattern?: RegExp;
}

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');
const isWordly = new RegExp(wordly, 'u');
const ifWordly = (character: string | undefined, guard: string) =>
  isWordly.test(character ?? '') ? guard : '';

/** 1,200.50 is 1200.5, and neither 1200 nor 11200.5. */
function amount(whole: string, fraction: string): Need {
  const digits = whole.replaceAll(',', '');
  const groups = digits.split(/(?=(?:\d{3})+$)/);
  const cents = fraction.replace(/0+$/, '');
  const before = digits.length >= 3 ? String.raw`(?<!\d[.,]?)` : String.raw`(?<!\d\.?)`;
  const after = cents ? String.raw`\.${cents}0*` : String.raw`(?:\.0+)?`;
  return {
    spellings: groups.length > 1 ? [[digits], groups] : [groups],
    pattern: new RegExp(String.raw`${before}${groups.join(',?')}${after}(?!\.?\d|,\d{3})`),
  };
}

/** `joiners` are the marks by which a longer name goes on before and after the text. */
function exactly(text: string, joiners = { before: '', after: '' }, isOpen = false): Need {
  const characters = Array.from(text);
  const start = ifWordly(characters[0], `(?<!${wordly}[${joiners.before}]?)`);
  const end = isOpen ? '' : ifWordly(characters.at(-1), `(?![${joiners.after}]?${wordly})`);
  const words = wordsIn(text);
  return {
    spellings: [isOpen ? words.with(-1, `${words.at(-1)}*`) : words],
    pattern: new RegExp(start + literally(text) + end, 'u'),
  };
}

function needOf(typed: string): Need {
  // A currency's sign or a sentence's punctuation is no part of a name.
  const text = typed.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, '');
  if (/^[\p{L}\p{M}]+$/u.test(text)) return { spellings: [wordsIn(text).map((each) => `${each}*`)] };
  const isOpen = typed.endsWith('*');
  const [, whole, fraction = ''] = /^(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole && !isOpen) return amount(whole, fraction);
  // A-7 is in A-7.pdf, but ann@shop.com is not in ann@shop.com.au.
  return exactly(text, { before: '._+-', after: text.includes('.') ? '._-' : '_-' }, isOpen);
}

/** Phones and word processors curl quotes. One that is still open runs to the end. */
const part = /["“”„]([^"“”„]*)["“”„]?|[^\s"“”„]+/g;

export function needsOf(search: string): Need[] {
  return [...folded(search).matchAll(part)]
    .filter(([typed]) => wordsIn(typed).length > 0)
    .map(([typed, phrase]) => (phrase === undefined ? needOf(typed) : exactly(phrase.trim())));
}

/** The search as the id of an action or a run. */
export const asId = (search: string) => search.replace(/^["“„](.+)["“”]$/, '$1');

function textsIn(value: unknown): string[] {
  if (value === null || typeof value !== 'object')
    return [typeof value === 'string' ? value : JSON.stringify(value)];
  return Object.entries(value).flatMap(([key, each]) => [Array.isArray(value) ? '' : key, ...textsIn(each)]);
}

/** What policy and people said of an action. */
export const remarksOn = ({ votes, closedBy, spotCheck, reason, rules }: Action) => [
  ...[...votes, closedBy, spotCheck].map((each) => each?.comment),
  reason,
  ...rules.map((rule) => rule.reason),
];

/** What an emergency approval and its reviews are found by. */
export function emergencyTextsOf({ votes, emergencyReviews = [] }: Action): string[] {
  if (!votes.some(({ emergency }) => emergency)) return [];
  const said = emergencyReviews.flatMap(({ by, flagged, comment }) => [
    by,
    flagged ? 'flagged' : '',
    comment ?? '',
  ]);
  return ['emergency', ...said];
}

/** The test of an action that has the search's words. There is none if every such action matches. */
export function testFor(search: string): ((action: Action) => boolean) | undefined {
  const patterns = needsOf(search).flatMap(({ pattern }) => pattern ?? []);
  if (patterns.length === 0) return undefined;
  return (action) => {
    const { tool, agent, summary, context, args } = action;
    if (context.runId === asId(search)) return true;
    // No search holds a control character, so no phrase runs from one text into the next.
    const text = folded(
      [
        tool,
        agent,
        summary,
        context.onBehalfOf,
        ...textsIn(args),
        ...remarksOn(action),
        ...emergencyTextsOf(action),
      ].join('\0'),
    );
    return patterns.every((pattern) => pattern.test(text));
  };
}
