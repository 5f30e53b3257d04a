// Postgres's parser, in a thread of its own. A text that overflows its stack costs it an instance of several megabytes,
// which is freed only between tasks. Here each text is a task, and a thread that fails in any other way is replaced.
import { createRequire } from 'node:module';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';

/** A text at the size limit takes a fraction of a second. This is only for a thread that has died. */
const answerMsMax = 30_000;

/** Written out, so that it needs no file of its own in a bundle. */
const program = `
  const { workerData: { library, port, done } } = require('node:worker_threads');
  const loaded = (async () => {
    const parser = require(library);
    await parser.loadModule();
    return parser;
  })();
  loaded.catch(() => {});
  port.on('message', async ({ method, text }) => {
    try {
      port.postMessage({ json: JSON.stringify((await loaded)[method](text)) });
    } catch ({ message, sqlDetails }) {
      port.postMessage({ message, position: sqlDetails?.cursorPosition });
    }
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  });
`;

/** `position` counts characters from 0, and is set where the text is at fault. */
type Answer = { json: string } | { message: string; position?: number };

let thread: { worker: Worker; port: MessagePort; done: Int32Array } | undefined;

function start() {
  const { port1, port2: port } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  const library = createRequire(import.meta.url).resolve('libpg-query');
  const worker = new Worker(program, {
    eval: true,
    execArgv: [],
    // Enough for the limit on depth. With more, it would take longer to refuse what is beyond that.
    resourceLimits: { stackSizeMb: 1 },
    workerData: { library, port, done },
    transferList: [port],
  });
  // Whoever waits for it learns of its end from the silence.
  worker.on('error', () => {}).unref();
  return { worker, port: port1, done };
}

/** Blocks until the answer has come, as expressions are synchronous. The first call loads the parser. */
export function askParser(method: 'parseSync' | 'scanSync', text: string): Answer {
  thread ??= start();
  const { worker, port, done } = thread;
  Atomics.store(done, 0, 0);
  port.postMessage({ method, text });
  // The notice of the last answer may come late.
  while (Atomics.load(done, 0) === 0 && Atomics.wait(done, 0, 0, answerMsMax) !== 'timed-out');
  const answer: Answer = receiveMessageOnPort(port)?.message ?? { message: 'it did not answer' };
  if ('message' in answer && answer.position === undefined) {
    void worker.terminate();
    port.close();
    thread = undefined;
  }
  return answer;
}
