import { setTimeout } from 'node:timers/promises';

const connectionsMax = 64;
/** A source's pace is taken over many turns of the event loop, so that our own load does not count against it. */
const paceTicks = 20;
const tickMs = 100;
const paceMs = paceTicks * tickMs;
/** A source is slow if its connections each give less than an answer a second. */
const slowAnswers = (connectionsMax * paceMs) / 1000;
const slowBytesMax = 8 * 1024 * 1024;

export class SourceBusy extends Error {}

interface Waiter {
  bytes: number;
  start: () => void;
  refuse: (error: SourceBusy) => void;
}

/**
 * The requests to one facts source. Each waiting call holds a place among the records that the service has
 * in hand, so the queue is cut to what the source, at its present pace, can answer within `withinMs`.
 */
export class SourceQueue {
  readonly #withinMs: number;
  readonly #waiting: Waiter[] = [];
  #waitingBytes = 0;
  #running = 0;
  #answers = 0;
  /** Null while nothing is queued. */
  #room: { count: number; bytes: number } | null = null;

  constructor(withinMs: number) {
    this.#withinMs = withinMs;
  }

  /** `bytes` is the size of the call that waits for this request. */
  async run<Answer>(bytes: number, request: () => Promise<Answer>): Promise<Answer> {
    if (this.#running < connectionsMax) this.#running++;
    else await new Promise<void>((start, refuse) => this.#enqueue({ bytes, start, refuse }));
    try {
      const answer = await request();
      this.#answers++;
      return answer;
    } finally {
      const next = this.#waiting.shift();
      this.#waitingBytes -= next?.bytes ?? 0;
      if (next) next.start();
      else this.#running--;
    }
  }

  #enqueue(waiter: Waiter): void {
    this.#waiting.push(waiter);
    this.#waitingBytes += waiter.bytes;
    if (this.#room) this.#cut(this.#room);
    else void this.#followPace();
  }

  async #followPace(): Promise<void> {
    this.#room = { count: Infinity, bytes: Infinity };
    while (this.#waiting.length > 0) {
      this.#answers = 0;
      for (let tick = 0; tick < paceTicks; tick++) await setTimeout(tickMs, undefined, { ref: false });
      this.#room = {
        count: (Math.max(this.#answers, slowAnswers) * this.#withinMs) / paceMs,
        bytes: this.#answers < slowAnswers ? slowBytesMax : Infinity,
      };
      this.#cut(this.#room);
    }
    this.#room = null;
  }

  #cut({ count, bytes }: { count: number; bytes: number }): void {
    while (this.#waiting.length > count || this.#waitingBytes > bytes) {
      const last = this.#waiting.pop();
      this.#waitingBytes -= last?.bytes ?? 0;
      last?.refuse(new SourceBusy());
    }
  }
}
