export interface Placed {
  position: number;
  bytes: number;
}

/** Puts items back in order, holding no more than a window of them. */
export class Reorder<Item extends Placed> {
  /** How many came too late for the window, and so were passed on out of order. */
  late = 0;
  readonly #bytesMax: number;
  readonly #take: (item: Item) => void;
  #held: Item[] = [];
  #bytes = 0;
  #passed = 0;

  constructor(bytesMax: number, take: (item: Item) => void) {
    this.#bytesMax = bytesMax;
    this.#take = take;
  }

  add(item: Item): void {
    if (item.position < this.#passed) this.late++;
    this.#held.push(item);
    this.#bytes += item.bytes;
    // Sorting what is nearly in order is cheap, and it is done once for many items.
    if (this.#bytes > this.#bytesMax * 1.125) this.#release(this.#bytesMax);
  }

  end(): void {
    this.#release(0);
  }

  #release(bytesKept: number): void {
    let count = 0;
    for (const item of this.#held.sort((one, other) => one.position - other.position)) {
      if (this.#bytes <= bytesKept) break;
      this.#bytes -= item.bytes;
      this.#passed = Math.max(this.#passed, item.position);
      this.#take(item);
      count++;
    }
    this.#held = this.#held.slice(count);
  }
}
