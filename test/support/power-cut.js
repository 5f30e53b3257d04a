// Loaded before a program, by `--import`. It keeps in POWER_CUT_DISK what a disk is bound to hold of POWER_CUT_ROOT: each
// file's content, and each folder's names, as they were when it was last synced. Nothing else survives the cut.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';

const { POWER_CUT_ROOT: root, POWER_CUT_DISK: disk } = process.env;
const { fsyncSync } = fs;

/** The system gives a removed file's number to a new one. */
const idOf = ({ ino, birthtimeNs }) => `${ino}-${birthtimeNs}`;
const idAt = (path) => idOf(fs.statSync(path, { bigint: true }));

function keep(descriptor) {
  const path = `/proc/self/fd/${descriptor}`;
  if (!fs.readlinkSync(path).startsWith(root)) return;
  const draft = join(disk, 'draft');
  if (fs.statSync(path).isDirectory()) {
    const names = fs.readdirSync(path, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      id: idAt(join(path, entry.name)),
      isFolder: entry.isDirectory(),
    }));
    fs.writeFileSync(draft, JSON.stringify(names));
  } else fs.copyFileSync(path, draft);
  fs.renameSync(draft, join(disk, idAt(path)));
}

/** Replaces what is in `folder` by what survived. A file that has a name and was never synced is empty. */
export function cutPower(folder, survived) {
  function restore(path, id) {
    const kept = join(survived, id);
    for (const entry of fs.existsSync(kept) ? JSON.parse(fs.readFileSync(kept, 'utf8')) : []) {
      const [from, to] = [join(survived, entry.id), join(path, entry.name)];
      if (entry.isFolder) {
        fs.mkdirSync(to, 0o700);
        restore(to, entry.id);
      } else fs.writeFileSync(to, fs.existsSync(from) ? fs.readFileSync(from) : '', { mode: 0o600 });
    }
  }
  for (const name of fs.readdirSync(folder)) fs.rmSync(join(folder, name), { recursive: true });
  restore(folder, idAt(folder));
}

if (root) {
  fs.fsyncSync = (descriptor) => {
    fsyncSync(descriptor);
    keep(descriptor);
  };
  syncBuiltinESMExports();
}
