// Policy never touches a file system, so the hook looks at what policy asks about and says what was there.
import { lstatSync, readFileSync } from 'node:fs';
import type { Context, Look } from '@secondkey/protocol';
import { countdown } from '../../time.ts';
import { digest, memoryStore, type Notes, type TextStore } from '../notes.ts';
import { Folders, statOf } from './folders.ts';
import { CannotTell } from './globs.ts';
import { linksAmong, moved, realOf, withSlashes } from './links.ts';
import { Searcher } from './search.ts';
import { secretsOf } from './secrets.ts';

/** For all the searches of one call. What was read by then is noted, so the next one gets further. */
const lookMsMax = 2000;
const scriptBytesMax = 2 * 1024 * 1024;

interface Memory {
  /** The run's own. */
  notes?: Notes;
  /** Gives the store that sessions share. */
  store?: () => TextStore;
}

export async function lookAt(
  look: Look,
  context: Context,
  { notes, store }: Memory = {},
  ms = lookMsMax,
): Promise<Pick<Context, 'links' | 'found' | 'wrote'>> {
  const [workspace = '', home = ''] = [context.workspace, context.home].map(
    (path) => path && withSlashes(path).replace(/(?<=.)\/$/, ''),
  );
  const real = workspace && realOf(workspace);
  // A workspace that is itself behind a link keeps the name by which the host knows it.
  const known = (path: string) => (workspace ? moved(path, real, workspace) : path);
  const links = linksAmong([...(context.cwd ? [context.cwd] : []), ...look.paths], known);
  const wrote = look.scripts.filter((script) => isOwn(script, notes)).map(({ path }) => path);
  const seen = { ...(links && { links }), ...(wrote.length > 0 && { wrote: [...new Set(wrote)] }) };
  if (look.searches.length === 0) return seen;

  const realHome = home && realOf(home);
  const secrets = secretsOf(look, (glob) => [
    ...new Set([
      glob,
      workspace ? moved(glob, workspace, real) : glob,
      home ? moved(glob, home, realHome) : glob,
    ]),
  ]);
  const opened = new Map<string, Folders>();
  const reader = {
    workspace: real,
    secrets,
    timeLeft: countdown(ms),
    notedFor(start: string): Folders {
      const name = `folders-${digest(JSON.stringify([start, real, realHome, look.secrets, look.samples]))}`;
      const folders = opened.get(name) ?? new Folders(secrets, store?.() ?? memoryStore(), name);
      opened.set(name, folders);
      return folders;
    },
  };
  const found: Context['found'] = {};
  for (const search of look.searches) {
    try {
      const paths = search.exists ? present(search.path) : await new Searcher(reader, search).run();
      // Policy knows a secret by the name that its glob has.
      found[search.id] = paths
        .map(known)
        .map((path) => (home && path === moved(path, workspace, '') ? moved(path, realHome, home) : path));
    } catch (error) {
      if (!(error instanceof CannotTell)) throw error;
    }
  }
  for (const folders of opened.values()) folders.save();
  return { ...seen, found };
}

function present(path: string): string[] {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ? [path] : [];
  } catch {
    throw new CannotTell();
  }
}

/** What the call itself writes first is the run's own only if nothing else could run in its place. */
function isOwn({ path, isMade }: Look['scripts'][number], notes: Notes | undefined): boolean {
  try {
    const stats = statOf(path);
    if (!stats) return isMade;
    if (!notes?.read('wrote', path) || !stats.isFile() || stats.size > scriptBytesMax) return false;
    return notes.read('wrote', path) === digest(readFileSync(path, 'utf8'));
  } catch {
    return false;
  }
}

/** For a call that is about to run. Whether it did write them is seen later, from their content. */
export function noteMade({ made }: Look, notes: Notes): void {
  for (const { path, sha256 } of made) {
    notes.remove('wrote', path);
    notes.add('wrote', path, sha256);
  }
}
