import { createInterface } from 'node:readline/promises';

/** An answer that comes sooner than this after a new call was meant for the one before it. */
const readingMsMin = 500;

/** Lines from the person. Whatever is typed while nothing is asked is thrown away. */
export class Keyboard {
  readonly #lines = createInterface(process.stdin, process.stdout);
  readonly #closing = new AbortController();
  /** Aborts on Ctrl-C, Ctrl-D or a signal. */
  readonly closed = this.#closing.signal;

  constructor() {
    const close = () => this.close();
    this.#lines.on('SIGINT', close).on('close', () => this.#closing.abort());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, close);
  }

  close(): void {
    this.#lines.close();
  }

  /** Gives undefined if the question is overtaken. `draft` is there to be changed, on a terminal. */
  async ask(question: string, overtaken: AbortSignal, draft = ''): Promise<string | undefined> {
    const signal = AbortSignal.any([overtaken, this.closed]);
    if (signal.aborted) return undefined;
    const { terminal } = this.#lines;
    if (terminal) for (const name of ['e', 'u']) this.#lines.write(null, { ctrl: true, name });
    const answer = this.#lines.question(question, { signal });
    if (terminal) this.#lines.write(draft);
    return answer.catch(() => undefined);
  }

  /** For the first question about a call. */
  async askOnceRead(question: string, overtaken: AbortSignal): Promise<string | undefined> {
    const shownAt = performance.now();
    for (;;) {
      const answer = await this.ask(question, overtaken);
      if (answer === undefined || performance.now() - shownAt >= readingMsMin) return answer;
      console.log('That came too soon to be about this call.');
    }
  }
}
