/** The last `size` to 2 × `size` values that were set. Dropping half at once costs less than keeping an order. */
export class Recent<Value> {
  readonly #size: number;
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();

  constructor(size: number) {
    this.#size = size;
  }

  get(key: string): Value | undefined {
    return (this.#young.has(key) ? this.#young : this.#old).get(key);
  }

  set(key: string, value: Value): void {
    if (this.#young.size >= this.#size) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(key, value);
  }
}
