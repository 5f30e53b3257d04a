import type { Table } from './part.ts';

/** An item of `FROM`. A subquery or CTE has no tables, as what it reads is noted where it stands. */
export interface Source {
  tables: Table[];
  /** Set for a function: the columns that it is known to give. */
  columns?: ReadonlySet<string>;
}

/**
 * The names that one query can use. Where Postgres would hide an outer source, this still offers it, and so
 * errs towards naming too much.
 */
export class Scope {
  readonly tables: Table[] = [];
  readonly ctes = new Set<string>();
  readonly #sources = new Map<string, Source[]>();
  readonly #outer: Scope | undefined;
  readonly #spend: (steps: number) => void;

  constructor(spend: (steps: number) => void, outer?: Scope) {
    this.#spend = spend;
    this.#outer = outer;
  }

  inner(): Scope {
    return new Scope(this.#spend, this);
  }

  add(name: string, source: Source): void {
    const others = this.#sources.get(name);
    if (others) others.push(source);
    else this.#sources.set(name, [source]);
  }

  isCte(name: string): boolean {
    return this.#gather((scope) => (scope.ctes.has(name) ? [name] : [])).length > 0;
  }

  named(name: string): Source[] {
    return this.#gather((scope) => scope.#sources.get(name) ?? []);
  }

  inReach(): Table[] {
    return this.#gather((scope) => scope.tables);
  }

  #gather<Item>(itemsOf: (scope: Scope) => Item[]): Item[] {
    const lists = [itemsOf(this)];
    for (let scope = this.#outer; scope; scope = scope.#outer) lists.push(itemsOf(scope));
    const items = lists.flat();
    this.#spend(lists.length + items.length);
    return items;
  }
}
