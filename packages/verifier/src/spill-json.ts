// JSON values of any size in bounded memory. Whenever a collection fills, all that it holds spills to a temporary file.
import { SpillFile } from './spill-file.ts';
import { SpillMap } from './spill-map.ts';

const taken = 'taken';
const valuesHeldMax = 2000;

export class SpillJsonMap<Value> {
  readonly #heldMax: number;
  readonly #held = new Map<string, Value>();
  /** Where in the file each key's value is, or `taken`. */
  readonly #places = new SpillMap();
  readonly #file = new SpillFile();

  constructor(heldMax = valuesHeldMax) {
    this.#heldMax = heldMax;
  }

  /** The key must not be in the map. */
  put(key: string, value: Value): void {
    if (this.#held.size === this.#heldMax) this.#spill();
    this.#held.set(key, value);
  }

  get(key: string): Value | undefined {
    if (this.#held.has(key)) return this.#held.get(key);
    const place = this.#places.get(key);
    return place === undefined || place === taken
      ? undefined
      : this.#file.readJson<[string, Value]>(place)[1];
  }

  take(key: string): Value | undefined {
    const value = this.get(key);
    if (!this.#held.delete(key) && value !== undefined) this.#places.set(key, taken);
    return value;
  }

  *[Symbol.iterator](): Generator<[string, Value]> {
    yield* this.#held;
    for (const place of this.#places.values()) if (place !== taken) yield this.#file.readJson(place);
  }

  #spill(): void {
    for (const entry of this.#held) this.#places.set(entry[0], this.#file.appendJson(entry));
    this.#held.clear();
  }
}

export class SpillJsonList<Value> {
  #held: Value[] = [];
  readonly #places: string[] = [];
  readonly #file = new SpillFile();

  push(value: Value): void {
    if (this.#held.push(value) < valuesHeldMax) return;
    this.#places.push(this.#file.appendJson(this.#held));
    this.#held = [];
  }

  *[Symbol.iterator](): Generator<Value> {
    for (const place of this.#places) yield* this.#file.readJson<Value[]>(place);
    yield* this.#held;
  }
}
