import { randomUUID } from 'node:crypto';
import {
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { digest, type TextStore } from './notes.ts';

/** As long as Claude Code keeps a session that can be resumed. */
const keepMs = 30 * 24 * 60 * 60 * 1000;

function unless<Value>(code: string, attempt: () => Value): Value | undefined {
  try {
    return attempt();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== code) throw error;
    return undefined;
  }
}

export const defaultStateDir = (host: string) => join(homedir(), '.secondkey', host);

/** A private folder for the session. A new session also clears away the old ones. */
export function folderStore(stateDir: string, session: string): TextStore {
  const dir = join(stateDir, `session-${digest(session)}`);
  if (mkdirSync(dir, { recursive: true, mode: 0o700 })) clearOld(stateDir);
  return {
    read: (name) => unless('ENOENT', () => readFileSync(join(dir, name), 'utf8')),
    add(name, text) {
      const draft = join(dir, randomUUID());
      writeFileSync(draft, text, { mode: 0o600 });
      unless('EEXIST', () => linkSync(draft, join(dir, name)));
      unlinkSync(draft);
    },
    remove: (name) => unless('ENOENT', () => (unlinkSync(join(dir, name)), true)) ?? false,
    names: () => readdirSync(dir),
  };
}

function clearOld(stateDir: string): void {
  const sessions = readdirSync(stateDir).filter((name) => /^session-[0-9a-f]{64}$/.test(name));
  for (const dir of sessions.map((name) => join(stateDir, name))) {
    const stats = statSync(dir, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > keepMs) rmSync(dir, { recursive: true, force: true });
  }
}
