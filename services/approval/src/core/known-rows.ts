import { type Halt, Recent } from '@secondkey/protocol';

const rowsKept = 512;
const docLengthMax = 32 * 1024;

/**
 * Recent rows as they stood at one position, so that a commit need not read back what the last one wrote.
 * Nothing rests on them until the database has shown that it is still at that position.
 */
export class KnownRows {
  position: number | undefined;
  halts: Halt[] = [];
  /** Null for a row that is known not to exist. */
  #rows = new Recent<unknown>(rowsKept);

  get(key: string): unknown {
    return this.#rows.get(key);
  }

  set(key: string, row: unknown, doc: string | null): void {
    this.#rows.set(key, (doc?.length ?? 0) > docLengthMax ? undefined : row);
  }

  forget(): void {
    this.position = undefined;
    this.#rows = new Recent(rowsKept);
  }
}
