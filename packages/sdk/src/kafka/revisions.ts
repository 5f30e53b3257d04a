/** The highest revision of each of the last `capacity` subjects, in memory for at most twice as many. */
export class Revisions {
  readonly #capacity: number;
  #recent = new Map<string, number>();
  #older = new Map<string, number>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Notes a revision, and says whether it is higher than any before it. */
  advance(subject: string, revision: number): boolean {
    const highest = this.#recent.get(subject) ?? this.#older.get(subject) ?? 0;
    this.#recent.set(subject, Math.max(highest, revision));
    if (this.#recent.size >= this.#capacity) [this.#older, this.#recent] = [this.#recent, new Map()];
    return revision > highest;
  }
}
