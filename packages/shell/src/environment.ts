// What a variable can do to the programs that see it.
import type { Running } from './scan.ts';

/** Those that change how the shell, or a program that we take to be harmless, finds or does things. */
const steering = new RegExp(
  `^(${[
    'PATH|CDPATH|HOME|PWD|OLDPWD|TMPDIR|IFS|ENV|GLOBIGNORE|EXECIGNORE|POSIXLY_CORRECT|PS\\d|PROMPT_COMMAND|ZDOTDIR',
    'RANDOM|SRANDOM|SECONDS|LINENO|OPTIND|HIST\\w+|MAIL\\w*|EDITOR|VISUAL|path|cdpath|_',
    '(BASH|SHELL|LD_|DYLD_|GIT_|XDG_|LESS)\\w*|\\w*(PAGER|OPTIONS|CONFIG|config|PROXY|proxy)\\w*',
  ].join('|')})$`,
);

const cosmetic = /^(LANG|LANGUAGE|LC_\w+|TZ|TERM|COLUMNS|LINES|CI|NO_COLOR|FORCE_COLOR|CLICOLOR\w*)$/;

/** Those that a command may read without having set them, since they hold no secret. */
export const harmlessToRead =
  /^([?$#!-]|PATH|USER|LOGNAME|SHELL|HOSTNAME|OSTYPE|LANG|TERM|PYTHONPATH|VIRTUAL_ENV|CONDA_DEFAULT_ENV|NODE_ENV)$/;

/** For a variable that stays in the shell. It reaches a program only if it was in the environment before. */
export function checkVariable(running: Running, name: string, value?: string): void {
  running.scan.assigned.push({ part: running.part, name, value });
  if (!/^[a-z_]\w*$/i.test(name) || steering.test(name)) running.doubt(`it sets ${name}`);
}

/** For one that is given to programs. What they make of it is their own affair, as with code. */
export function checkExport(running: Running, name: string, value: string): void {
  if (cosmetic.test(name) || (/^(GIT_)?PAGER$/.test(name) && /^(cat)?$/.test(value))) return;
  checkVariable(running, name, value);
  running.part.runs = true;
  running.mention(value);
}
