import { kinds, type Statement } from '@secondkey/protocol';
import { type Base, basesMax } from './abridge.ts';

const aboutActions = new Set([kinds.action.type, kinds.verdict.type, kinds.receipt.type]);

/** Only an action's bodies are abridged, and only by its own, so that erasing one action harms no other. */
export const actionOf = ({ type, subject }: Pick<Statement, 'type' | 'subject'>) =>
  aboutActions.has(type) ? subject : undefined;

interface Held extends Base {
  bytes: number;
  action: string | undefined;
  next?: Held;
}

/** What it costs to hold a body, beside its text. */
const overheadBytes = 256;

/** The bodies that were added last, up to a size. */
export class RecentBodies {
  readonly #bytesMax: number;
  readonly #bySeq = new Map<number, Held>();
  readonly #byAction = new Map<string, Held[]>();
  #oldest: Held | undefined;
  #newest: Held | undefined;
  #bytes = 0;

  constructor(bytesMax: number) {
    this.#bytesMax = bytesMax;
  }

  bodyAt(seq: number): string | undefined {
    return this.#bySeq.get(seq)?.body;
  }

  /** What the action's next body is abridged by, the latest first. */
  basesOf(action: string): Base[] {
    return this.#byAction.get(action)?.filter((held) => this.#bySeq.get(held.seq) === held) ?? [];
  }

  add({ seq, body }: Base, action?: string): void {
    const held: Held = { seq, body, action, bytes: Buffer.byteLength(body) + overheadBytes };
    this.#bySeq.set(seq, held);
    if (action !== undefined)
      this.#byAction.set(action, [held, ...(this.#byAction.get(action) ?? [])].slice(0, basesMax));
    if (this.#newest) this.#newest.next = held;
    this.#newest = held;
    this.#oldest ??= held;
    this.#bytes += held.bytes;
    while (this.#bytes > this.#bytesMax && this.#oldest.next) {
      this.#drop(this.#oldest);
      this.#oldest = this.#oldest.next;
    }
  }

  #drop(held: Held): void {
    this.#bytes -= held.bytes;
    if (this.#bySeq.get(held.seq) === held) this.#bySeq.delete(held.seq);
    if (held.action === undefined) return;
    const left = this.#byAction.get(held.action)?.filter((other) => other !== held);
    if (left?.length) this.#byAction.set(held.action, left);
    else this.#byAction.delete(held.action);
  }
}
