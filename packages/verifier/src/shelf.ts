import { Scratch } from './scratch.ts';
import { SpillMap } from './spill-map.ts';

const taken = 'taken';

/** Holds JSON values by key, in bounded memory. Whenever it fills, all that it holds moves to a temporary file. */
export class Shelf<Value> {
  readonly #heldMax: number;
  readonly #held = new Map<string, Value>();
  /** Where in the file each key's value is: its position and length, or `taken`. */
  readonly #places = new SpillMap();
  readonly #file = new Scratch();
  #end = 0;

  constructor(heldMax = 2000) {
    this.#heldMax = heldMax;
  }

  /** The key must not be on the shelf. */
  put(key: string, value: Value): void {
    if (this.#held.size === this.#heldMax) this.#spill();
    this.#held.set(key, value);
  }

  take(key: string): Value | undefined {
    const held = this.#held.get(key);
    if (this.#held.delete(key)) return held;
    const place = this.#places.get(key);
    if (place === undefined || place === taken) return undefined;
    this.#places.set(key, taken);
    return this.#read(place)[1];
  }

  *[Symbol.iterator](): Generator<[string, Value]> {
    yield* this.#held;
    for (const place of this.#places.values()) if (place !== taken) yield this.#read(place);
  }

  close(): void {
    this.#places.close();
    this.#file.close();
  }

  #spill(): void {
    for (const [key, value] of this.#held) {
      const bytes = Buffer.from(JSON.stringify([key, value]));
      this.#file.write(bytes, this.#end);
      this.#places.set(key, `${this.#end} ${bytes.length}`);
      this.#end += bytes.length;
    }
    this.#held.clear();
  }

  #read(place: string): [string, Value] {
    const [position = 0, length = 0] = place.split(' ').map(Number);
    const bytes = Buffer.alloc(length);
    this.#file.read(bytes, position);
    return JSON.parse(bytes.toString()) as [string, Value];
  }
}
