// Programs in other languages, where they stand in the command itself.
import { codeDestroys, readsSecretSetting } from './own-code.ts';
import type { Running } from './scan.ts';
import { hasMarks, mark } from './word.ts';

function textOf(running: Running, script: string): string {
  const text = script.replaceAll(mark.digits, '1');
  if (!hasMarks(text)) return text;
  running.doubt('its script cannot be worked out');
  return '';
}

/** Most of sed only turns input into output. `r` and `w` name files, and `e` runs a command. */
export function followSed(running: Running, script: string): void {
  const text = textOf(running, script);
  running.scan.spend(32 * text.length);
  let at = 0;

  function take(pattern: RegExp): string {
    pattern.lastIndex = at;
    const [found = ''] = pattern.exec(text) ?? [];
    at += found.length;
    return found;
  }

  function closes(delimiter: string, isPattern: boolean): boolean {
    while (at < text.length && text[at] !== '\n') {
      const character = text[at++];
      if (character === delimiter) return true;
      if (character === '\\') at++;
      else if (character === '[' && isPattern && !take(/\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y))
        return false;
    }
    return false;
  }

  function address(): boolean {
    const opening = take(/\/|\\[^\n\\]/y);
    if (opening && !closes(opening.slice(-1), true)) return false;
    take(opening ? /[IM \t]*/y : /[\d$+~ \t]*/y);
    return true;
  }

  function command(): boolean {
    if (!address() || (take(/,[ \t]*/y) && !address())) return false;
    take(/[! \t]*/y);
    const letter = take(/./y);
    if (letter === 's' || letter === 'y') {
      const delimiter = take(/[^\n\\[]/y);
      if (!delimiter || !closes(delimiter, letter === 's') || !closes(delimiter, false)) return false;
      take(/[gpiImM\d \t]*/y);
    } else if (/[aic]/.test(letter)) take(/(?:\\.|[^\\\n])*\\?/sy);
    else if (/[rRwW]/.test(letter))
      running.touch(/r/i.test(letter) ? 'reads' : 'writes', take(/[^\n]*/y).trimStart());
    else if (letter === '#') take(/[^\n]*/y);
    else if (/[:btT]/.test(letter)) take(/[ \t]*\w*/y);
    else if (/[lqQ]/.test(letter)) take(/[ \t]*\d*/y);
    else if (!/[{}=dDgGhHnNpPxzF]/.test(letter)) return false;
    take(/[ \t]*/y);
    return letter === '{' || at >= text.length || ';\n}#'.includes(text[at] ?? '');
  }

  for (take(/[\s;]*/y); at < text.length; take(/[\s;]*/y)) {
    if (!command()) return running.doubt('its sed script may run a command, or is not understood');
  }
}

/** An awk program reaches beyond its input only by these names, or by redirecting a `print`. */
export function followAwk(running: Running, script: string): void {
  const text = textOf(running, script).replaceAll('\\\n', '');
  // A quote inside a regular expression or a comment would be taken for the start of a string.
  const bare = text.replace(/"(?:\\.|[^"\\])*"?/gs, '""');
  const doubtful = bare.search(/[/#]/);
  const code = doubtful < 0 || !bare.includes('"', doubtful) ? bare : text;
  const printing = code.slice(Math.max(code.indexOf('print'), 0)).replace(/>=|\|\|/g, '');
  const statements = code === bare && doubtful < 0 ? printing.split(/[;}]/) : [printing];
  const redirects = statements.some(
    (each) => each.includes('print') && /[>|]/.test(each.slice(each.indexOf('print'))),
  );
  if (redirects || /system|getline|ENVIRON|ARG[CV]|SYMTAB|@/.test(code))
    running.doubt('its awk program may open files or run a command');
}

/** What the common languages call their ways to other programs, to accounts, to the environment and to removing files. */
const reachesOut = new RegExp(
  `%x|(^|\\n)\\.(shell|load|read|restore)\\b|\\b(${[
    'subprocess|child_process|system|popen\\w*|(posix_)?spawn\\w*|exec\\w*|eval|qx|fork|pty|ctypes|__import__|runpy',
    'interact|breakpoint|i?pdb|repl|irb|IPython',
    '\\w*(ftp|smtp|imap|telnet|dotenv)\\w*|paramiko|boto3|webbrowser|environb?|getenv|env|pip|git',
    'shutil|rmtree|rm(dir)?(Sync)?|FileUtils',
  ].join('|')})\\b`,
  'i',
);

/** Their ways to the network and to other folders. */
const wanders =
  /\b(socket\w*|urllib\d?|urlopen|requests|https?\w*|aiohttp|fetch|axios|net|dns|tls|dgram|WebSocket|LWP|expanduser|home(dir)?|chdir)\b/i;
const sends = /\b(post|put|patch|delete)\b/i;

/** These find files or modules that the code does not name, which any script can. */
const looksAround = /`|\b(importlib|[ir]?glob|walk|listdir|scandir|readdir\w*)\b/i;

const quotedWord = /['"]([<>]*[\w.~/@*:\\-]+)(?=['"])/g;

/**
 * Code that is given in the command counts as code that is run, like a script. It is not parsed. Reading it for
 * paths and for ways out only ever makes it count for more.
 */
export function followCode(running: Running, script: string): void {
  const text = textOf(running, script);
  running.part.runs = true;
  running.choice.runsOwnCode();
  running.scan.spend(2 * text.length);
  running.part.destroys ||= codeDestroys(text);
  if (readsSecretSetting(text)) running.doubt('its code reads a setting that may be a secret');
  const [word] =
    reachesOut.exec(text) ?? (/^(perl|ruby|php)/.test(running.part.name) ? /`/.exec(text) : null) ?? [];
  if (word) running.doubt(`its code uses ${word}`);
  const [way] = wanders.exec(text) ?? [];
  if (way) running[sends.test(text) ? 'doubt' : 'blur'](`its code uses ${way}`);
  const [milder] = looksAround.exec(text) ?? [];
  if (milder) running.gap(`its code uses ${milder}`);
  // One at a time, since a long text runs out of its allowance long before its end.
  const [mentioned, touched] = [new Set<string>(), new Set<string>()];
  for (const [, piece = ''] of text.matchAll(quotedWord)) {
    if (mentioned.has(piece) || /^(\\\w)+$/.test(piece)) continue;
    mentioned.add(piece);
    running.mention(piece.replace(/^[<>]+/, ''), 'reads', touched);
  }
}
