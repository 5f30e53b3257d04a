// What a variable can do to the programs that see it.
import type { Running } from './scan.ts';
import { mark } from './word.ts';

/** Those that change how the shell, or a program that we take to be harmless, finds or does things. */
const steering = new RegExp(
  `^(${[
    'PATH|CDPATH|HOME|PWD|OLDPWD|TMPDIR|IFS|ENV|GLOBIGNORE|EXECIGNORE|POSIXLY_CORRECT|PS\\d|PROMPT_COMMAND|ZDOTDIR',
    'RANDOM|SRANDOM|SECONDS|LINENO|OPTIND|HIST\\w+|MAIL\\w*|EDITOR|VISUAL|path|cdpath|_',
    '(BASH|SHELL|LD_|DYLD_|GIT_|XDG_|LESS)\\w*|\\w*(PAGER|OPTIONS|CONFIG|config|PROXY|proxy)\\w*',
  ].join('|')})$`,
);

const cosmetic = /^(LANG|LANGUAGE|LC_\w+|TZ|TERM|COLUMNS|LINES|CI|NO_COLOR|FORCE_COLOR|CLICOLOR\w*)$/;

/** Those that tune code, and point it at nothing else. */
const tuning =
  /^((DEBUG|VERBOSE|PORT|LOG_?LEVEL|RUST_(LOG|BACKTRACE)|NODE_NO_WARNINGS|PYTHON(UNBUFFERED|DONTWRITEBYTECODE|HASHSEED))=|NODE_OPTIONS=--max-old-space-size=\d+$|PYTHONPATH=[\w.:]*$)/;

/** Those that are often in the environment already, so that a plain assignment reaches programs. */
const redirecting =
  /(^|_)(ENV|ENVIRONMENT|STAGE|PROFILE|CONTEXT|SETTINGS_MODULE|HOST)$|^(DATABASE|DB|REDIS|PG)/;

/** Those that a command may read without having set them, since they hold no secret. */
export const harmlessToRead =
  /^([?$#!-]|PATH|USER|LOGNAME|SHELL|HOSTNAME|OSTYPE|LANG|TERM|PYTHONPATH|VIRTUAL_ENV|CONDA_DEFAULT_ENV|NODE_ENV|RAILS_ENV|EDITOR|PORT|GO(PATH|ROOT)|(JAVA|ANDROID|CARGO|PNPM)_HOME)$/;

/** For a variable that stays in the shell. It reaches a program only if it was in the environment before. */
export function checkVariable(running: Running, name: string, value?: string): void {
  running.scan.assigned.push({ part: running.part, name, value });
  if (!/^[a-z_]\w*$/i.test(name) || steering.test(name)) running.doubt(`it sets ${name}`);
}

const programFolders = /^((?!.*\b(tmp|folders)\/)[\w.~/-]*\/\.?(bin|shims):)+\uFDD6$/;

/** Whether it only puts folders of programs before the others. Scratch files are written unasked, so not theirs. */
const extendsPath = ({ part }: Running, value: string) =>
  value.length < 1024 &&
  programFolders.test(value) &&
  !/`|\$(?!\{?(HOME|PWD|PATH)\b[}/"\s]|PATH$)/.test(part.text);

/** For one that is given to programs. What they make of it is their own affair, as with code. */
export function checkExport(running: Running, name: string, value: string): void {
  if (cosmetic.test(name) || (/^(GIT_)?PAGER$/.test(name) && /^(cat)?$/.test(value))) return;
  if (name === 'PATH' && extendsPath(running, value)) {
    running.choice.settings.push(`PATH=${value.replace(mark.unknown, () => '$PATH')}`);
    running.part.runs = true;
    return running.gap('it sets PATH');
  }
  const setting = `${name}=${value}`;
  if (!tuning.test(setting)) running.choice.settings.push(setting);
  // `ENV` names a file for an interactive shell to run. A bare word is the name of an environment.
  if (tuning.test(setting) || /^ENV=[\w-]+$/.test(setting)) {
    if (steering.test(name)) running.gap(`it sets ${name}`);
  } else checkVariable(running, name, value);
  running.part.runs = true;
  running.mention(value);
}

/** Keeps a change to a variable for the kinds of later parts, if it may reach them. */
export function noteAssignment({ scan }: Running, name: string, value: string): void {
  if (redirecting.test(name) || scan.exportedNames.has(name)) scan.exported.add(`${name}=${value}`);
}
