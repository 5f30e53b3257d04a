// Emscripten hands Postgres's `fsync` to the mounted file system, and the one for Node leaves it out.
import { fsyncSync } from 'node:fs';
import type { Extension, PGlite } from '@electric-sql/pglite';
import { syncToDisk } from '@secondkey/config/text-files';

interface Node {
  parent: Node;
  mode: number;
}

/** What is used of that file system. */
interface NodeFs {
  node_ops: { mknod: (parent: Node, ...rest: unknown[]) => Node };
  stream_ops: { fsync?: (stream: { nfd: number; node: Node }) => number };
  realPath(node: Node): string;
  /** Turns Node's error into an `errno`, at which Postgres panics. */
  tryFSOperation(operation: () => void): void;
}

function addFsync({ NODEFS, FS }: PGlite['Module']): void {
  const files = NODEFS as unknown as NodeFs;
  // Postgres counts on the sync of a table's new file to keep its name too, which not every file system promises.
  const withNewNames = new WeakSet<Node>();
  const { mknod } = files.node_ops;
  files.node_ops.mknod = (parent, ...rest) => {
    withNewNames.add(parent);
    return mknod(parent, ...rest);
  };

  function syncFolder(folder: Node): void {
    syncToDisk(files.realPath(folder));
    withNewNames.delete(folder);
  }

  files.stream_ops.fsync = ({ nfd, node }) => {
    files.tryFSOperation(() => {
      if (FS.isDir(node.mode)) syncFolder(node);
      else fsyncSync(nfd);
      if (withNewNames.has(node.parent)) syncFolder(node.parent);
    });
    return 0;
  };
}

export const syncing: Extension = {
  name: 'syncing',
  setup: async (_pglite, options) => ({
    emscriptenOpts: { ...options, preRun: [...options.preRun, addFsync] },
  }),
};
