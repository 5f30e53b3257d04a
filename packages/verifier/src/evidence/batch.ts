import '@secondkey/protocol/sodium';
import { type Inspected, inspectLine } from '../index.ts';

/** Some lines of an export, or a page of the live log. */
export type Batch = unknown[];
export type Findings = (Inspected | string)[];

export function inspectBatch(batch: Batch, deployment: string): Findings {
  return batch.map((line) => inspectLine(line, deployment));
}
