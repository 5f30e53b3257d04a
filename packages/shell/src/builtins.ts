// The commands that change the shell itself.
import { checkExport, checkVariable, noteAssignment } from './environment.ts';
import { folderOf } from './expand.ts';
import { anywhere, resolve } from './path.ts';
import type { Running } from './scan.ts';
import { after, either, type Flow, isNumber, withVariable } from './state.ts';
import { hasMarks, mark } from './word.ts';

type Builtin = (running: Running, args: string[]) => Flow;

const cd: Builtin = (running, args) => {
  const { state, scan } = running;
  const [target = '~', ...more] = args[0] === '--' ? args.slice(1) : args;
  const isKnown = more.length === 0 && !/^[-+]/.test(target);
  if (!isKnown) running.doubt('its folder cannot be worked out');
  running.touch('lists', target);
  const cwd = isKnown ? state.cwd.map((folder) => resolve(target, folder, scan.site)) : [anywhere];
  return {
    ok: { ...state, cwd: [...new Map(cwd.map((folder) => [String(folder), folder])).values()] },
    failed: state,
  };
};

const exportVariables: Builtin = (running, args) => {
  let { state } = running;
  running.part.secret = args.length === 0 || args.includes('-p');
  if (args.length === 0) running.doubt('it prints the environment');
  for (const word of args) {
    const [name = '', value = state.variables.get(name)] = word.split(/=(.*)/s);
    checkExport(running, name, value ?? '');
    state = withVariable(state, name, value);
    running.scan.exportedNames.add(name);
  }
  for (const each of running.choice.settings) running.scan.exported.add(each);
  // The parts that follow carry the variables in their kinds, but PATH changes those that need none too.
  if (!running.part.unknown || !running.scan.exportedNames.has('PATH')) running.choice.inner = 'export';
  return either(state);
};

/** For a command that gives its operands values that cannot be known. */
const setting =
  (value: string | undefined): Builtin =>
  (running, args) => {
    const names = args.filter((word) => word !== '-r');
    for (const name of names) {
      checkVariable(running, name);
      noteAssignment(running, name, value ?? '');
    }
    return either(names.reduce((state, name) => withVariable(state, name, value), running.state));
  };

const set: Builtin = (running, args) => {
  const isHarmless = /^([-+][euxv]+ |[-+][euxv]*o (pipefail|errexit|nounset|xtrace) )+$/.test(
    `${args.join(' ')} `,
  );
  running.part.secret = args.length === 0;
  if (!isHarmless) running.doubt('it prints or changes the settings of the shell');
  return either(running.state);
};

const evaluate: Builtin = ({ scan, state }, args) => {
  const code = args.join(' ');
  // A loop around it would not hear of a `break` inside.
  return scan.script(/\b(break|continue)\b/.test(code) ? mark.unknown : code, state);
};

/** Runs its operands in this shell, so that `command cd` counts. */
const passOn: Builtin = (running, args) => {
  const { scan, state } = running;
  if (args.length === 0 || args[0] === '-v' || args[0] === '-V') return either(state);
  if (['break', 'continue'].includes(args[0] ?? '')) running.doubt('it is not followed');
  return either(after(scan.command(args, state), state));
};

const printf: Builtin = (running, [format = '']) => {
  // Both `-v` and `%n` set a variable.
  if (/^-[^-]|%[^a-z%]*([hl][hlL]*)?n/.test(format) || hasMarks(format.replaceAll(mark.digits, '')))
    running.doubt('its format cannot be worked out');
  return either(running.state);
};

const test: Builtin = (running, args) => {
  for (const word of args) {
    if (word === '-v' || word === '-R') running.doubt('it evaluates the name of a variable');
    running.mention(word, 'lists');
  }
  return either(running.state);
};

/** No builtin, but what it prints is all that matters of it. */
const mktemp: Builtin = (running, args) => {
  if (args.some((word) => word !== '-d')) running.doubt('its file cannot be worked out');
  return either(running.state, ['/tmp/tmp.XXXXXX']);
};

const nothing: Builtin = ({ state }) => either(state);

export const builtins = new Map<string, Builtin>(
  Object.entries({
    cd,
    pushd: cd,
    popd: ({ state }) => either({ ...state, cwd: [anywhere] }),
    pwd: ({ state }, args) => either(state, args.length === 0 ? [folderOf(state.cwd)] : undefined),
    export: exportVariables,
    read: setting(mark.unknown),
    unset: setting(undefined),
    set,
    eval: evaluate,
    command: passOn,
    builtin: passOn,
    exec: passOn,
    exit: ({ state }, args) => (args.length <= 1 && args.every(isNumber) ? {} : either(state)),
    mktemp,
    printf,
    test,
    '[': test,
    break: nothing,
    continue: nothing,
    ':': nothing,
  } satisfies Record<string, Builtin>),
);
