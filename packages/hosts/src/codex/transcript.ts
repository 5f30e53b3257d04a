// Codex records what the model asked for, and gives its hooks other names and fewer arguments.
import type { JsonObject } from '@secondkey/protocol';
import { type Entry, objectIn, parseObject, type TranscriptReader, textIn } from '../transcript.ts';

type Call = NonNullable<Entry['calls']>[number];
type Hooked = Omit<Call, 'use'>;

const shellTools = ['exec_command', 'shell_command', 'shell', 'container.exec', 'local_shell'];
const patchOf = (command: unknown): Hooked => ({ tool: 'apply_patch', args: { command } });

export function codexReader(): TranscriptReader {
  let session: string | undefined;
  let subagent: string | undefined;
  const movedTo = (cwd: unknown) => (session && typeof cwd === 'string' ? { place: { session, cwd } } : {});

  return (line) => {
    // The first versions wrote each item bare, after a line with the session's id.
    const item = objectIn(line.payload) ?? line;
    if (line.type === 'session_meta' || (!line.type && line.id && line.timestamp)) {
      // A later one is part of a copy of the session that this came from.
      if (session) return {};
      const spawn = objectIn(objectIn(objectIn(item.source)?.subagent)?.thread_spawn);
      session = textIn(item.session_id ?? spawn?.parent_thread_id ?? item.id);
      subagent = spawn && (textIn(spawn.agent_role) ?? 'default');
      return movedTo(item.cwd);
    }
    if (line.type === 'turn_context') return movedTo(item.cwd);
    if (item === line && item.type === 'message' && item.role === 'user') return movedTo(folderIn(item));
    if (item !== line && line.type !== 'response_item') return undefined;
    const use = textIn(item.call_id ?? item.id) ?? '';
    const calls = callsIn(item).map((call) => ({ ...call, use, subagent }));
    return calls.length > 0 ? { calls } : undefined;
  };
}

function folderIn({ content }: JsonObject): string | undefined {
  const text = textIn(objectIn([content].flat()[0])?.text);
  return text?.startsWith('<environment_context>')
    ? /(?:<cwd>|Current working directory: )([^<\n]+)/.exec(text)?.[1]
    : undefined;
}

function callsIn(item: JsonObject): Hooked[] {
  if (item.type === 'local_shell_call') return commandIn(objectIn(item.action) ?? {});
  const name = textIn(item.name);
  if (!name || (item.type !== 'function_call' && item.type !== 'custom_tool_call')) return [];
  const args =
    item.type === 'function_call' ? parseObject(textIn(item.arguments) ?? '{}') : { input: item.input };
  // Codex refuses arguments that it cannot parse, and types into a running command, without calling a hook.
  if (!args || name === 'write_stdin') return [];
  if (name === 'apply_patch') return [patchOf(args.input)];
  if (shellTools.includes(name)) return commandIn(args);
  const space = name === 'spawn_agent' ? '' : (textIn(item.namespace) ?? '');
  return [{ tool: space.replace(/^(mcp__.*?)(__)?$/, '$1__') + name, args }];
}

function commandIn(args: JsonObject): Hooked[] {
  const given = args.cmd ?? args.command;
  const workdir = textIn(args.workdir ?? args.working_directory);
  if (Array.isArray(given) && /^apply_?patch$/.test(String(given[0])))
    return [{ ...patchOf(given[1]), workdir }];
  const command = Array.isArray(given) ? lineOf(given.map(String)) : textIn(given);
  if (!command) return [];
  const leavesSandbox =
    args.sandbox_permissions === 'require_escalated' || args.with_escalated_permissions === true;
  // Codex applies such a patch itself, and calls the hook for that as well.
  const patch = /^\s*apply_?patch\s*<<[^\n]*\n(\*\*\* Begin Patch\n.*\n\*\*\* End Patch)/s.exec(command)?.[1];
  return [
    { tool: 'Bash', args: { command }, workdir, leavesSandbox },
    ...(patch ? [{ ...patchOf(patch), workdir }] : []),
  ];
}

/** What the model would write today for a command that it used to give as a list of words. */
function lineOf(words: string[]): string {
  const [shell = '', flag = '', script] = words;
  if (words.length === 3 && script && /(^|\/)(ba|z)?sh$/.test(shell) && /^-l?c$/.test(flag)) return script;
  return words
    .map((word) => (/^[\w./:,@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
