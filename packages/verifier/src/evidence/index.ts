export type { Batch } from './batch.ts';
export { linesIn, readChunks, readExport } from './export-file.ts';
export { abridger } from './export-lines.ts';
export { verifyLog } from './log.ts';
export { type CheckedProof, readProof, startsProof, verifyProof, type Witness } from './proof.ts';
export { readAnchors } from './trust.ts';
