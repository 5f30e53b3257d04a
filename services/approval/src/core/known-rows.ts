import type { Halt } from '@secondkey/protocol';
import { LRUCache } from 'lru-cache';

const rowsKept = 1024;
const docLengthMax = 32 * 1024;

/**
 * Recent rows as they stood at one position, so that a commit need not read back what the last one wrote.
 * Nothing rests on them until the database has shown that it is still at that position.
 */
export class KnownRows {
  position: number | undefined;
  halts: Halt[] = [];
  /** Null for a row that is known not to exist. */
  readonly #rows = new LRUCache<string, { row: unknown }>({ max: rowsKept });

  get(key: string): unknown {
    return this.#rows.get(key)?.row;
  }

  set(key: string, row: unknown, doc: string | null): void {
    if ((doc?.length ?? 0) > docLengthMax) this.#rows.delete(key);
    else this.#rows.set(key, { row });
  }

  forget(): void {
    this.position = undefined;
    this.#rows.clear();
  }
}
