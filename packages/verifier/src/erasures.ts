import type { Objection } from './authority.ts';
import type { Inspected } from './inspect.ts';
import { SpillMap } from './spill-map.ts';

const erasuresListedMax = 10_000;
const erased = 'erased';

export interface Erasure {
  action: string;
  /** Null under `eraseAfter`. */
  by: string | null;
  time: string;
  entry: number;
}

/** A body may be gone only if an entry, earlier or later, erases its subject. */
export class Erasures {
  count = 0;
  readonly #latest: Erasure[] = [];
  /** For each subject, `erased`, or until then the first entry that has no body. */
  readonly #subjects = new SpillMap();
  #unexplained = 0;

  get latest(): Erasure[] {
    return this.#latest.slice(-erasuresListedMax);
  }

  add({ seq, statement, hasBody, steps }: Inspected): void {
    const erasure = steps?.find((step) => step.statement.claims.erased)?.statement.claims.erased;
    if (hasBody && !erasure) return;
    const { subject, time } = statement;
    const known = this.#subjects.get(subject);
    if (known === erased || (known && !erasure)) return;

    this.#subjects.set(subject, erasure ? erased : String(seq));
    if (!erasure) {
      this.#unexplained++;
      return;
    }
    if (known) this.#unexplained--;
    this.count++;
    this.#latest.push({ action: subject, by: erasure.by, time, entry: seq });
    if (this.#latest.length === 2 * erasuresListedMax) this.#latest.splice(0, erasuresListedMax);
  }

  objections(): Objection[] {
    if (this.#unexplained === 0) return [];
    let seq = Infinity;
    for (const value of this.#subjects.values()) if (value !== erased) seq = Math.min(seq, Number(value));
    return [{ seq, cause: 'its body is gone, and no entry erases it' }];
  }
}
