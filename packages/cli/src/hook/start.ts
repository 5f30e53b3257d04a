// What a host starts. Compiling the hook takes longer than running it, so V8's work is kept between starts.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** The build puts in a hash of the hook's code. V8 itself compares only the length. */
declare const HOOK_HASH: string;

/** V8 compiles a function when it is first called, so the first few starts each add to the cache. */
const startsKept = 12;

// Whoever can write here has the hook's token and its gate's policy already.
const cacheFile = join(homedir(), '.secondkey', 'hook.cache');
const label = Buffer.from(`${HOOK_HASH} ${process.version} ${process.arch}\n`);

/** The label, a byte that counts the starts, and V8's data. */
function readCache(): { starts: number; cachedData?: Buffer } {
  try {
    const bytes = readFileSync(cacheFile);
    if (bytes.subarray(0, label.length).equals(label))
      return { starts: bytes[label.length] ?? 0, cachedData: bytes.subarray(label.length + 1) };
  } catch {
    // The hook is only slower without it.
  }
  return { starts: 0 };
}

function writeCache(script: Script, starts: number): void {
  try {
    const draft = `${cacheFile}.${process.pid}`;
    // Flushed, since V8 does not check its data, and a power cut must not leave half of it.
    const bytes = Buffer.concat([label, Buffer.of(starts), script.createCachedData()]);
    writeFileSync(draft, bytes, { mode: 0o600, flush: true });
    renameSync(draft, cacheFile);
  } catch {
    // Nor need there be a place for it.
  }
}

const filename = join(__dirname, 'hook-code.cjs');
const { starts, cachedData } = readCache();
const script = new Script(`(function (require) {${readFileSync(filename, 'utf8')}\n})`, {
  filename,
  cachedData,
});
const done = script.cachedDataRejected ? 0 : starts;
if (done < startsKept) process.once('exit', () => writeCache(script, done + 1));
(script.runInThisContext() as (load: NodeJS.Require) => void)(require);
