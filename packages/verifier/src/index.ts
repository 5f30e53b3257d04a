export { openAnchors } from './anchors/open.ts';
export type { AnchorStore, StoredAnchor } from './anchors/store.ts';
export {
  type AuditKey,
  type Checkpoint,
  logOrigin,
  parseNote,
  parseVerifierKey,
  signCheckpoint,
  verifierKey,
} from './checkpoint.ts';
export { formatEntry, noEntry } from './entry.ts';
export { inspectLine } from './inspect.ts';
export { extendRoot, foldRoot, Frontier, leafHash, type Node, type ReadNodes } from './merkle.ts';
export { type Fault, LogCheck, type Report } from './verify.ts';
