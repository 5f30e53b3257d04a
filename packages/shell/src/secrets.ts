// Whether a program would print a secret that is no named file.
import type { Argument, Usage } from './arguments.ts';
import { harmlessToRead } from './environment.ts';
import type { Role } from './programs/format.ts';
import { hasMarks } from './word.ts';

const plainSetting = new RegExp(
  `^(${[
    '(user|init|pull|push|fetch|merge|rebase|commit|color|status)\\.\\w+|branch\\..+\\.merge',
    'core\\.(autocrlf|bare|editor|eol|excludesfile|filemode|hookspath|ignorecase|pager)',
    '(core/)?(project|account)|(compute|run)/(region|zone)',
  ].join('|')})$`,
  'i',
);

export const namesRemote = ({ role, word }: Argument) =>
  role === 'setting' && /^remote\.\w+\.url$/i.test(word);

const tests: Partial<Record<Role, (argument: Argument) => boolean>> = {
  resource: ({ word }) => hasMarks(word) || /(^|,)secrets?($|[,./])/i.test(word),
  setting: (argument) => !plainSetting.test(argument.word) && !namesRemote(argument),
  variable: ({ word }) => !harmlessToRead.test(word) && !/^(HOME|PWD)$/.test(word),
  // A list shows a few columns, unless it is asked for whole records.
  fields: ({ word }) =>
    !/^(table|value|csv)\b/.test(word) || /env|metadata|spec|config|[(,]\s*\)|^\w+$/i.test(word),
  endpoint: ({ word }) => /secret|token|variables|credential|hooks|%/i.test(word.replace(/\?.*/s, '')),
};

const psOptions = /^(-?)([AacefFHjlLmMrTuvwx]*?)([CopU]|(?<=^-)u|-sort|-ppid)?$/;
const besideEvery = /^-(e?(f|F|l|Lf|lf|fH|fww|ww)?|fe)(o|-sort)?$/;

/**
 * BSD's `e` and macOS's `-E` show environments. On Linux `-e` is every process, but `ps` reads all of its words as
 * BSD's if it cannot make sense of one. So `-e` passes only in plain company, and a value only if it spells no `e`.
 */
function showsEnvironments(words: string[]): boolean {
  let [hasEvery, isPlain] = [false, true];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    if (/^--(sort=[\w%,+-]+|forest|no-headers?)$/.test(word)) continue;
    isPlain &&= besideEvery.test(word);
    if (/^(-p)?[\d,#]+$/.test(word)) continue;
    const [, dash, letters = '', takesValue] = psOptions.exec(word) ?? [];
    if (dash === undefined || (!dash && letters.includes('e'))) return true;
    hasEvery ||= letters.includes('e');
    if (!takesValue) continue;
    const value = words[++at] ?? '';
    const spellsOptions = takesValue !== 'o' && /^(?=.*e)-?[ace-hjl-nr-x]+$/i.test(value);
    if (spellsOptions || /env|[*?…]/i.test(value)) return true;
  }
  return hasEvery && !isPlain;
}

export function printsSecret(usage: Usage, words: string[]): boolean {
  if (usage.does?.includes('processes')) return showsEnvironments(words);
  return usage.args.some((argument) => tests[argument.role]?.(argument));
}
