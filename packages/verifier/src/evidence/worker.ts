// An entry point of its own: see scripts/build.js.
import { parentPort, workerData } from 'node:worker_threads';
import { type Batch, inspectBatch } from './batch.ts';

// JSON crosses between threads faster than a structured clone does.
parentPort?.on('message', (batch: Batch) =>
  parentPort?.postMessage(JSON.stringify(inspectBatch(batch, workerData as string))),
);
