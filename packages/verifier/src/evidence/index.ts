export type { Batch } from './batch.ts';
export { linesIn, readChunks, readExport } from './export-file.ts';
export { abridger } from './export-lines.ts';
export { type CheckedLog, verifyLog } from './log.ts';
export { type AnchorCheck, type CheckedProof, readProof, startsProof, verifyProof } from './proof.ts';
export { readAnchors } from './trust.ts';
