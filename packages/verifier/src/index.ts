export { abridge, type Abridged, basesMax, unabridge } from './abridge.ts';
export { openAnchors } from './anchors/open.ts';
export { type AnchorStore, anchorName, isLocked, type StoredAnchor } from './anchors/store.ts';
export {
  type AuditKey,
  type Checkpoint,
  logOrigin,
  parseNote,
  parseVerifierKey,
  signCheckpoint,
  verifierKey,
} from './checkpoint.ts';
export { formatEntry, noEntry, parseEntry } from './entry.ts';
export { type Inspected, inspectLine } from './inspect.ts';
export {
  extendRoot,
  foldRoot,
  Frontier,
  leafHash,
  type Node,
  proveInclusion,
} from './merkle.ts';
export { checkProof, type ProofFault, type ProofReport, signProof } from './proof.ts';
export { actionOf, RecentBodies } from './recent-bodies.ts';
export type { Chapter, Step } from './story.ts';
export { type Fault, LogCheck, type Report } from './verify.ts';
