import { createHash, randomUUID } from 'node:crypto';
import { link, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** As long as Claude Code keeps a session that can be resumed. */
const keepMs = 30 * 24 * 60 * 60 * 1000;

const fileName = (text: string) => createHash('sha256').update(text).digest('hex');

function ignoring(code: string): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (error.code !== code) throw error;
  };
}

/** What one hook of a session leaves for a later one, which may be in another process. */
export class Notes {
  readonly #dir: string;

  private constructor(dir: string) {
    this.#dir = dir;
  }

  /** A new session also clears away the old ones. */
  static async open(stateDir: string, session: string): Promise<Notes> {
    const dir = join(stateDir, `session-${fileName(session)}`);
    if (await mkdir(dir, { recursive: true, mode: 0o700 })) await sweep(stateDir);
    return new Notes(dir);
  }

  read(name: string): Promise<string | undefined> {
    return readFile(this.#path(name), 'utf8').catch(ignoring('ENOENT'));
  }

  /** The first writer wins, and every writer gets the winner's text. */
  async add(name: string, text: string): Promise<string> {
    const draft = this.#path(randomUUID());
    await writeFile(draft, text, { mode: 0o600 });
    await link(draft, this.#path(name)).catch(ignoring('EEXIST'));
    await rm(draft);
    return (await this.read(name)) ?? text;
  }

  remove(name: string): Promise<void> {
    return rm(this.#path(name), { force: true });
  }

  #path(name: string): string {
    return join(this.#dir, fileName(name));
  }
}

async function sweep(stateDir: string): Promise<void> {
  const sessions = (await readdir(stateDir)).filter((name) => /^session-[0-9a-f]{64}$/.test(name));
  for (const dir of sessions.map((name) => join(stateDir, name))) {
    const stats = await stat(dir).catch(ignoring('ENOENT'));
    if (stats && Date.now() - stats.mtimeMs > keepMs) await rm(dir, { recursive: true, force: true });
  }
}
