// One simple command: its assignments, its words and its redirections.
import type { Assignment, Command, Redirection } from 'unbash';
import { checkExport, checkVariable, noteAssignment } from './environment.ts';
import { expandText, expandWord, followInside } from './expand.ts';
import { invoke } from './invoke.ts';
import { isRoutine } from './own-code.ts';
import type { Running } from './scan.ts';
import { either, type Flow, type Input, join, withVariable } from './state.ts';
import { mark } from './word.ts';

export function runSimple(running: Running, command: Command, given: Input): Flow {
  const before = running.state;
  const words = [...(command.name ? [command.name] : []), ...command.args].flatMap((word) =>
    word.type === 'Word' ? expandWord(running, word) : `${word.name}=${valueOf(running, word)}`,
  );
  const assignments = command.prefix.filter((each) => each.type === 'Assignment');
  if (words.length === 0) {
    for (const assignment of assignments) {
      checkVariable(running, assignment.name);
      const value = valueOf(running, assignment);
      noteAssignment(running, assignment.name, value);
      running.state = withVariable(running.state, assignment.name, value);
    }
  }
  const { input, keepsOutput } = redirect(running, command.redirects, given);
  if (words.length === 0) return either(running.state);

  for (const assignment of assignments) {
    const value = valueOf(running, assignment);
    if (words[0] !== 'read' || assignment.name !== 'IFS') checkExport(running, assignment.name, value);
    // Some shells keep it, before some commands.
    if (before.variables.has(assignment.name))
      running.state = withVariable(running.state, assignment.name, mark.unknown);
  }
  const { ok, failed, prints } = invoke(running, words, input);
  noteWritten(running, command, input);
  // A redirection that fails keeps the command from running.
  const unrun = command.redirects.length > 0 ? before : undefined;
  return { ok, failed: join(failed, unrun), prints: keepsOutput ? prints : undefined };
}

/** A file that the command fills from its own text is the agent's code to the parts that follow. */
function noteWritten({ part, scan }: Running, { redirects }: Command, input: Input): void {
  const isOwnText = /^(cat|echo|printf)$/.test(part.name) && part.reads.length === 0 && !scan.isFed;
  if (!isOwnText || !redirects.every(({ operator }) => /^(>|<<.?)$/.test(operator))) return;
  const isOwnCode =
    part.writes.length > 0 &&
    isRoutine(typeof input === 'object' && 'text' in input ? input.text : part.args.join(' '));
  for (const { text } of part.writes) scan.wrote[isOwnCode ? 'add' : 'delete'](text);
}

function valueOf(running: Running, assignment: Assignment): string {
  const { value, index, append } = assignment;
  if (value.type === 'Word' && !index) {
    const text = expandText(running, value);
    return append ? mark.unknown : text;
  }
  running.doubt('it uses an array');
  followInside(running, assignment);
  return mark.unknown;
}

/** Notes the files, and says what has become of standard input and output. */
export function redirect(running: Running, redirections: readonly Redirection[], input: Input) {
  let keepsOutput = true;
  for (const each of redirections) {
    const { operator, descriptor } = each;
    if (descriptor?.type === 'FileDescriptorVariable') running.doubt(`it sets ${descriptor.name}`);
    const number =
      descriptor?.type === 'FileDescriptor' ? descriptor.value : Number(!operator.startsWith('<'));
    let source: Input;
    if (each.type !== 'Redirect') {
      const written =
        each.type === 'HereDoc' ? { value: each.body.text, parts: each.body.parts } : each.target;
      const text = written ? expandText(running, written) : '';
      // Without expansions, the parser leaves a backslash where the shell may take one away.
      const isExact = each.type !== 'HereDoc' || each.delimiter?.quoted || each.body.parts;
      source = { text: isExact ? text : text.replace(/\\([$`\\])|\\\n/g, '$1') };
    } else {
      for (const target of each.target ? expandWord(running, each.target) : []) {
        const isCopy = operator.endsWith('&') && /^(\d+-?|-)$/.test(target);
        if (isCopy || /^\/dev\/(?!null)/.test(target)) keepsOutput = false;
        if (isCopy) continue;
        if (operator.startsWith('<')) running.touch('reads', target);
        if (operator.includes('>')) running.touch('writes', target);
        if (!target.startsWith('/dev/')) source = 'file';
      }
    }
    if (number === 0) input = source;
    if (number === 1) keepsOutput = false;
  }
  return { input, keepsOutput };
}
