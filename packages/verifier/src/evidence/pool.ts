import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type Batch, type Findings, inspectBatch } from './batch.ts';

/** About as many as can be checked in the time that a worker takes to start. */
const entriesBeforeWorkers = 2000;
const batchesPerWorker = 4;
/** Beside `chunks`, where the build puts this module. */
const workerUrl = new URL('../audit-worker.js', import.meta.url);

class Inspector {
  readonly #worker: Worker;
  readonly #waiting: { resolve: (json: string) => void; reject: (error: Error) => void }[] = [];
  #fault: Error | undefined;

  constructor(deployment: string) {
    this.#worker = new Worker(workerUrl, { workerData: deployment });
    this.#worker.on('message', (json: string) => this.#waiting.shift()?.resolve(json));
    this.#worker.on('error', (error) => {
      this.#fault = error;
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    });
  }

  get load(): number {
    return this.#waiting.length;
  }

  inspect(batch: Batch): Promise<string> {
    if (this.#fault) throw this.#fault;
    const answer = new Promise<string>((resolve, reject) => this.#waiting.push({ resolve, reject }));
    // Its turn to be awaited may come after it has failed.
    answer.catch(() => {});
    this.#worker.postMessage(batch);
    return answer;
  }

  stop(): Promise<number> {
    return this.#worker.terminate();
  }
}

/** Inspects batches on every core, a few at a time, and gives the findings in order. */
export async function* inspectAll(
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  deployment: string,
): AsyncGenerator<Findings> {
  const cores = availableParallelism();
  const inspectors: Inspector[] = [];
  const answers: Promise<string>[] = [];
  const next = async () => JSON.parse((await answers.shift()) ?? '[]') as Findings;
  let inspectedHere = 0;
  try {
    for await (const batch of batches) {
      if (inspectedHere < entriesBeforeWorkers || cores === 1) {
        const findings = inspectBatch(batch, deployment);
        inspectedHere += findings.length;
        yield findings;
        continue;
      }
      if (inspectors.length < cores) inspectors.push(new Inspector(deployment));
      answers.push(inspectors.reduce((a, b) => (b.load < a.load ? b : a)).inspect(batch));
      if (answers.length >= cores * batchesPerWorker) yield await next();
    }
    while (answers.length > 0) yield await next();
  } finally {
    await Promise.all(inspectors.map((inspector) => inspector.stop()));
  }
}
