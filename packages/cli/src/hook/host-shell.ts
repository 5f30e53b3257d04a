// The shell in which each host runs a hook.
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename } from 'node:path';
import type { HostName } from '@secondkey/sdk/internal';

type Shell = [program: string, ...flags: string[]];

export function shellOf(host: HostName): Shell {
  switch (host) {
    case 'claude':
      return [process.platform === 'win32' ? 'bash' : '/bin/sh', '-c'];
    case 'codex':
      // Codex's standard input is a pipe and Node's a socket, and by that bash chooses its start-up file.
      return ['/bin/sh', '-c', 'cat | "$@"', 'sh', ...codexShell()];
    case 'gemini':
      return ['bash', '-c'];
  }
}

/** The account's own shell, whatever SHELL says, if Codex knows it. */
function codexShell(): Shell {
  const own = userInfo().shell ?? '';
  if (basename(own) === 'pwsh') return [own, '-NoProfile', '-Command'];
  if (['bash', 'zsh', 'sh'].includes(basename(own))) return [own, '-c'];
  const usual = process.platform === 'darwin' ? ['/bin/zsh', '/bin/bash'] : ['/bin/bash', '/bin/zsh'];
  return [usual.find((path) => existsSync(path)) ?? '/bin/sh', '-c'];
}
