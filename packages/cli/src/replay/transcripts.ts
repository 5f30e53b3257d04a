import { isUtf8 } from 'node:buffer';
import { readdir, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { FileError } from '@secondkey/config/files';
import { type HostName, hosts } from '@secondkey/hosts';
import { parseObject, setups } from '@secondkey/hosts/setup';
import { type JsonObject, sha256 } from '@secondkey/protocol';
import { isFolder } from '../hook/sandbox/find.ts';
import { lineMiBMax, linesOf } from './lines.ts';
import type { Recorded, Recording } from './recorded.ts';

/** The calls are held in memory to be put in order. The rest of a transcript is not. */
const callsMiBMax = 1024;

const readable = (Object.keys(hosts) as HostName[]).filter((host) => setups[host].transcriptReader);
const titles = readable.map((host) => hosts[host].title).join(' or ');

/** The line's object, or why it has none. Undefined if it is blank. */
function parse(bytes: Buffer | null): JsonObject | string | undefined {
  if (!bytes) return `it is over ${lineMiBMax} MiB`;
  if (!isUtf8(bytes)) return 'it is cut off, or not UTF-8';
  const text = bytes.toString().trim();
  return text ? (parseObject(text) ?? 'it is cut off, or not a JSON object') : undefined;
}

/** Whether this is a folder, or a file that starts as a host's transcript does and not as a list of commands. */
export async function holdsTranscripts(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) return found?.isDirectory() ?? false;
  for await (const bytes of linesOf(path)) {
    const line = parse(bytes);
    if (typeof line === 'object')
      return !('run' in line || 'command' in line) && ('type' in line || 'timestamp' in line);
  }
  return false;
}

/** Every call in a transcript or a folder of them, once. `workspace` is for a session that does not say where it was. */
export async function readTranscripts(path: string, workspace: string): Promise<Recording> {
  const reader = new Reader(path, workspace);
  const folder = isFolder(path) ? path : join(path.replace(/\.jsonl$/, ''), 'subagents');
  if (folder !== path) await reader.file(path);
  if (isFolder(folder)) await reader.folder(folder);
  return reader.recording();
}

class Reader {
  readonly #path: string;
  readonly #workspace: string;
  /** By id and content, since a resumed session repeats earlier calls. */
  readonly #calls = new Map<string, Omit<Recorded, 'workspace'>>();
  /** Where each session was at first, which is its workspace. A sub-agent may start elsewhere. */
  readonly #starts = new Map<string, { at: number; cwd: string }>();
  readonly #skipped: Recording['skipped'] = [];
  #size = 0;

  constructor(path: string, workspace: string) {
    this.#path = path;
    this.#workspace = workspace;
  }

  async folder(folder: string): Promise<void> {
    const entries = await readdir(folder, { withFileTypes: true });
    for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
      const file = join(folder, entry.name);
      try {
        if (entry.isDirectory()) await this.folder(file);
        else if (entry.name.endsWith('.jsonl.zst'))
          this.#skipped.push({ file, cause: 'it is compressed. Unpack it with zstd -d' });
        else if (entry.name.endsWith('.jsonl') && (await stat(file)).isFile()) await this.file(file);
      } catch (error) {
        const { syscall, code } = error as NodeJS.ErrnoException;
        if (!syscall) throw error;
        this.#skipped.push({ file, cause: `it cannot be read (${code})` });
      }
    }
  }

  async file(file: string): Promise<void> {
    const readers = readable.map((host) => ({ host, read: setups[host].transcriptReader?.() }));
    let place = { session: file, cwd: this.#workspace };
    let [line, at, isTranscript] = [0, 0, false];
    const damaged: Recording['skipped'] = [];
    for await (const bytes of linesOf(file)) {
      line++;
      const fields = parse(bytes);
      if (typeof fields === 'string') damaged.push({ file, line, cause: fields });
      if (typeof fields !== 'object') continue;
      const [entry] = readers.flatMap(({ host, read }) => {
        const said = read?.(fields);
        return said ? { ...said, host } : [];
      });
      isTranscript ||= Boolean(entry ?? fields.type);
      if (!entry) continue;
      // A file's own order holds, even if the clock was set back.
      at = Math.max(at, Date.parse(String(fields.timestamp)) || 0);
      place = entry.place ?? place;
      const { session, cwd } = place;
      if (entry.place && at < (this.#starts.get(session)?.at ?? Infinity))
        this.#starts.set(session, { at, cwd });
      for (const { workdir = '.', ...call } of entry.calls ?? []) {
        const where = workdir === '.' ? cwd : isAbsolute(workdir) ? workdir : join(cwd, workdir);
        const use = call.use || `${file}:${line}`;
        this.#add(
          { ...call, use, host: entry.host, session, cwd: where, at, file, line },
          bytes?.length ?? 0,
        );
      }
    }
    if (isTranscript) for (const each of damaged) this.#skipped.push(each);
    else if (line > 0) this.#skipped.push({ file, cause: `it is no transcript of ${titles} in UTF-8` });
  }

  #add(call: Omit<Recorded, 'workspace'>, size: number): void {
    const key = sha256(JSON.stringify([call.use, call.tool, call.args]));
    const known = this.#calls.get(key);
    if (!known || call.at < known.at) this.#calls.set(key, call);
    if (!known) this.#size += size;
    if (this.#size > callsMiBMax * 2 ** 20)
      throw new FileError(
        this.#path,
        null,
        `its calls come to over ${callsMiBMax} MiB. Replay one of its folders at a time`,
      );
  }

  recording(): Recording {
    const calls = [...this.#calls.values()]
      .map((call) => ({ ...call, workspace: this.#starts.get(call.session)?.cwd ?? this.#workspace }))
      .sort((one, other) => one.at - other.at);
    if (calls.length > 0) return { calls, skipped: this.#skipped };
    const [first] = this.#skipped;
    const hint = first ? ` (${first.file}${first.line ? `:${first.line}` : ''}: ${first.cause})` : '';
    throw new FileError(this.#path, null, `it holds no tool call of ${titles}${hint}`);
  }
}
