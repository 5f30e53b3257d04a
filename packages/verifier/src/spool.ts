import { Scratch } from './scratch.ts';

const heldMax = 2000;

/** A list of JSON values in bounded memory, to be read in the order in which it was written. */
export class Spool<Value> {
  #held: Value[] = [];
  readonly #lengths: number[] = [];
  readonly #file = new Scratch();
  #end = 0;

  push(value: Value): void {
    if (this.#held.push(value) < heldMax) return;
    const bytes = Buffer.from(JSON.stringify(this.#held));
    this.#file.write(bytes, this.#end);
    this.#lengths.push(bytes.length);
    this.#end += bytes.length;
    this.#held = [];
  }

  *[Symbol.iterator](): Generator<Value> {
    let position = 0;
    for (const length of this.#lengths) {
      const bytes = Buffer.alloc(length);
      position += this.#file.read(bytes, position);
      yield* JSON.parse(bytes.toString()) as Value[];
    }
    yield* this.#held;
  }

  close(): void {
    this.#file.close();
  }
}
