import { existsSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename } from 'node:path';
import type { SyncHookJSONOutput } from '@anthropic-ai/claude-agent-sdk';
import type { JsonObject } from '@secondkey/protocol';
import { claude, subagentIn } from '../claude/hook.ts';
import {
  type Host,
  optionalText,
  otherEvent,
  type Receipt,
  type Shell,
  text,
  toolUse,
  unreported,
} from '../event.ts';
import { hasSecretName } from '../variables.ts';

export const codex: Host<SyncHookJSONOutput> = {
  title: 'Codex',
  // Codex's standard input is a pipe and Node's a socket, and by that bash chooses its start-up file.
  shell: () => ['/bin/sh', '-c', 'cat | "$@"', 'sh', ...ownShell()],
  sandbox: {
    files: ['.codex/config.toml'],
    loosens: (text) => /^[^#\n]*(sandbox_|permissions|shell_environment_policy)/m.test(text),
    hides: hasSecretName,
    isBlindedByGuard: true,
  },
  events: ['PreToolUse', 'PostToolUse', 'SessionStart', 'Stop', 'Interrupt', 'SessionEnd'],
  // It runs hooks in the user's shell, whose start-up files may print, and ignores output that it cannot parse.
  losesEdits: true,

  read(input) {
    const call = () => toolUse(input, text(input, 'tool_use_id'));
    const told = (use: string) => inTranscript(input, use);
    switch (input.hook_event_name) {
      // Later, `cwd` is wherever the model asks to run a command.
      case 'SessionStart':
        return { kind: 'start', workspace: text(input, 'cwd') };
      case 'PreToolUse':
        return { kind: 'before', ...call(), cwd: text(input, 'cwd'), subagent: subagentIn(input) };
      case 'PostToolUse':
        return { kind: 'after', ...call(), receipt: { outcome: 'executed', result: input.tool_response } };
      case 'Stop':
        return { kind: 'sweep', receiptOf: told };
      case 'Interrupt':
        return { kind: 'sweep', withdraw: 'awaited', receiptOf: told };
      case 'SessionEnd':
        return { kind: 'sweep', withdraw: 'all', receiptOf: (use) => told(use) ?? unreported };
      default:
        return otherEvent(codex);
    }
  },

  // To Codex, `allow` only means that the input is changed, and one that changes nothing is a broken hook.
  write(answer, event) {
    if (answer.decision === 'allow' && !answer.edit) return {};
    if (answer.decision !== 'abstain' || !answer.edit) return claude.write(answer, event);
    const reason = 'The call did not run, as Codex cannot change a call that is left to it.';
    return claude.write({ decision: 'deny', reason }, event);
  },
  ifUnread: (output) => claude.ifUnread(output),

  opens({ tool, args }) {
    if (tool === 'apply_patch' && /^[^\n+*-]*\*\*\* (\w+ File|Move to): +~\//m.test(text(args, 'command')))
      throw new Error('Codex would take ~ for a folder of that name. Write the whole path plainly');
    return args;
  },
};

/** The account's own shell, whatever SHELL says, if Codex knows it. */
function ownShell(): Shell {
  const own = userInfo().shell ?? '';
  if (basename(own) === 'pwsh') return [own, '-NoProfile', '-Command'];
  if (['bash', 'zsh', 'sh'].includes(basename(own))) return [own, '-c'];
  const usual = process.platform === 'darwin' ? ['/bin/zsh', '/bin/bash'] : ['/bin/bash', '/bin/zsh'];
  return [usual.find((path) => existsSync(path)) ?? '/bin/sh', '-c'];
}

/** No event follows a refused patch or a command that is left running. Only the transcript tells of them. */
function inTranscript(input: JsonObject, use: string): Receipt | undefined {
  const path = optionalText(input, 'transcript_path');
  const output = (path ? readFileSync(path, 'utf8') : '')
    .split('\n')
    .filter((line) => line.includes(use))
    .map((line) => (JSON.parse(line) as { payload?: JsonObject }).payload)
    .find((item) => item?.call_id === use && 'output' in item)?.output;
  if (typeof output !== 'string') return undefined;
  if (/^Chunk ID: .*\nWall time: .*\nProcess (running|exited)/.test(output))
    return { outcome: 'executed', result: output };
  return /^(apply_patch verification failed|patch rejected|exec command rejected)/.test(output)
    ? { outcome: 'failed', result: { error: output } }
    : unreported;
}
