export { abridge, type Abridged, basesMax, unabridge } from './abridge.ts';
export { openAnchors } from './anchors/open.ts';
export { type AnchorStore, anchorName, isLocked, type StoredAnchor } from './anchors/store.ts';
export {
  type AuditKey,
  type Checkpoint,
  formatTree,
  logOrigin,
  parseNote,
  parseVerifierKey,
  signCheckpoint,
  signNote,
  type Tree,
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
  proveConsistency,
  proveInclusion,
} from './merkle.ts';
export { checkProof, type ProofFault, type ProofReport, signProof } from './proof.ts';
export { actionOf, RecentBodies } from './recent-bodies.ts';
export type { Chapter, Step } from './story.ts';
export { type Fault, LogCheck, type Report } from './verify.ts';
export {
  type Cosignature,
  findCosignature,
  parseCosigned,
  witnessSkewMsMax,
} from './witnesses/cosignatures.ts';
export { isQuorum, readWitnessPolicy, type Witness, type WitnessPolicy } from './witnesses/policy.ts';
export { checkVouching, type Evidence, type Witnessed } from './witnesses/vouching.ts';
