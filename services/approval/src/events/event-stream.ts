import type { ServerResponse } from 'node:http';
import type { Action, Principal } from '@secondkey/protocol';
import type { FastifyRequest } from 'fastify';
import { agentView } from '../actions/agent-view.rules.ts';
import { MiB } from '../load/capacity.ts';
import type { Hold, Shares } from '../load/shares.ts';
import type { Parts } from '../parts.ts';
import { audienceOf, canSee, isInAudience } from '../core/audience.rules.ts';
import type { ActionState } from '../core/state.rules.ts';
import { answerBytes } from '../load/admission.ts';

/** A client that is this far behind is served from the database, so that it costs no memory. */
const queuedBytesMax = MiB;

interface Event {
  changed: number;
  audience: string[] | null;
  frame: Buffer;
}

/** One revision is encoded once, however many streams send it. */
const events = new WeakMap<Action, Event>();

function eventOf(state: ActionState, caller: Principal): Event {
  const { changed } = state;
  const action = caller.kind === 'agent' ? agentView(state.action) : state.action;
  const known = events.get(action);
  if (known?.changed === changed) return known;
  const event = {
    changed,
    audience: audienceOf(action),
    frame: Buffer.from(`event: action\nid: ${changed}\ndata: ${JSON.stringify(action)}\n\n`),
  };
  events.set(action, event);
  return event;
}

/**
 * Sends from the feed while the client keeps up, and from the database whenever it is behind. Each event
 * counts against its principal's share until the socket has taken it.
 */
export class EventStream {
  readonly #parts: Parts;
  readonly #request: FastifyRequest;
  readonly #response: ServerResponse;
  readonly #bytes: Shares;
  readonly #over: AbortSignal;
  #position: number;
  #behind = true;
  #queue: (Event & { hold: Hold })[] = [];
  #queuedBytes = 0;
  #wake = () => {};

  constructor(parts: Parts, request: FastifyRequest, response: ServerResponse, position: number) {
    this.#parts = parts;
    this.#request = request;
    this.#response = response;
    this.#bytes = parts.capacity.shares.stream_bytes;
    this.#over = request.admission.over;
    this.#position = position;
  }

  /** Resolves once the client has left. Rejects if it has lost its access. */
  async run(): Promise<void> {
    const stop = this.#parts.feed.listen((state) => this.#hear(state));
    this.#over.addEventListener('abort', () => this.#wake());
    try {
      while (!this.#over.aborted) {
        if (this.#behind) await this.#sendPage();
        else if (this.#queue.length > 0) await this.#sendQueue();
        else await this.#until(() => this.#behind || this.#queue.length > 0);
      }
    } finally {
      stop();
      this.#fallBehind();
    }
  }

  #hear(state: ActionState): void {
    const { caller } = this.#request;
    if (this.#behind || !canSee(caller, state.action)) return;
    const event = eventOf(state, caller);
    const hold = this.#queuedBytes < queuedBytesMax && this.#bytes.tryTake(caller, event.frame.length);
    if (hold) {
      this.#queue.push({ ...event, hold });
      this.#queuedBytes += event.frame.length;
    } else this.#fallBehind();
    this.#wake();
  }

  #fallBehind(): void {
    this.#behind = true;
    for (const { hold } of this.#takeQueue()) hold.release();
  }

  #takeQueue() {
    this.#queuedBytes = 0;
    return this.#queue.splice(0);
  }

  async #sendQueue(): Promise<void> {
    const queued = this.#takeQueue();
    try {
      await this.#send(queued.filter(({ changed }) => changed > this.#position));
      this.#position = Math.max(this.#position, queued.at(-1)?.changed ?? 0);
    } finally {
      for (const { hold } of queued) hold.release();
    }
  }

  async #sendPage(): Promise<void> {
    const hold = await this.#bytes.take(this.#request.caller, answerBytes.page, this.#over);
    if (!hold) return;
    try {
      const page = await this.#readPage();
      hold.resize(page.reduce((sum, { frame }) => sum + frame.length, 0));
      await this.#send(page);
    } finally {
      hold.release();
    }
  }

  /** What changes during the read is queued, and follows the page unless there is another. */
  async #readPage(): Promise<Event[]> {
    const { caller } = this.#request;
    this.#behind = false;
    const { items, more } = await this.#parts.reads.changedSince(this.#position, caller.tenant);
    if (more) this.#fallBehind();
    this.#position = items.at(-1)?.changed ?? this.#position;
    return items.filter(({ action }) => canSee(caller, action)).map((state) => eventOf(state, caller));
  }

  async #send(batch: Event[]): Promise<void> {
    if (batch.length === 0) return;
    await this.#request.confirmCaller();
    // The batch was chosen by the roles that a person had before that.
    const { caller } = this.#request;
    const shown =
      caller.kind === 'agent' ? batch : batch.filter(({ audience }) => isInAudience(caller, audience));
    let unsent = shown.length;
    for (const { frame } of shown) this.#response.write(frame, () => --unsent === 0 && this.#wake());
    await this.#until(() => unsent === 0);
  }

  async #until(isMet: () => boolean): Promise<void> {
    while (!isMet() && !this.#over.aborted) await new Promise<void>((resolve) => (this.#wake = resolve));
  }
}
