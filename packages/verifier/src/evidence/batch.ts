import '@secondkey/protocol/sodium';
import { type Inspected, inspectLine } from '../index.ts';
import { parseLines } from './export-file.ts';

/** Whole lines of an export as they were read, or a page of the live log. */
export type Batch = Uint8Array | unknown[];
export type Findings = (Inspected | string)[];

export function inspectBatch(batch: Batch, deployment: string): Findings {
  return (Array.isArray(batch) ? batch : parseLines(batch)).map((line) => inspectLine(line, deployment));
}
