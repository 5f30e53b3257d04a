import type { Node } from 'libpg-query';
import { changes } from './change.ts';
import { containers, expressions } from './expression.ts';
import { InvalidSql, limits, tooDeep } from './parse.ts';
import { anyColumn, Findings, type Table } from './part.ts';
import { queries } from './query.ts';
import { Scope } from './scope.ts';
import { type Body, type NodeType, tableOf } from './tree.ts';

/** Where in a statement a node stands. */
export interface At {
  walk: Walk;
  part: Findings;
  scope: Scope;
  depth: number;
}

export type Visitors = { [Type in NodeType]?: (node: Body<Type>, at: At) => void };

const visitors: Visitors = { ...expressions, ...queries, ...changes };

/** One pass over the statements of a text. */
export class Walk {
  readonly trusted: ReadonlySet<string>;
  /** In the order in which they were begun. */
  readonly parts: Findings[] = [];
  readonly #reads = new Map<Table, number>();
  #steps = 0;

  constructor(trusted: ReadonlySet<string>) {
    this.trusted = trusted;
  }

  /** A place outside any part. */
  top(): At {
    return { walk: this, part: new Findings(''), scope: new Scope((steps) => this.#spend(steps)), depth: 0 };
  }

  begin(name: string, at: At): At {
    const part = new Findings(name);
    this.parts.push(part);
    return { ...at, part };
  }

  deeper(at: At): At {
    if (at.depth >= limits.depth) throw tooDeep();
    return { ...at, depth: at.depth + 1 };
  }

  read(tables: readonly Table[], column: string, { part }: At): void {
    this.#spend(tables.length);
    for (const table of tables) {
      part.note('read', table, column);
      this.#reads.set(table, this.readsOf(table) + 1);
    }
  }

  /** How often this very mention of a table has had a column read. */
  readsOf(table: Table): number {
    return this.#reads.get(table) ?? 0;
  }

  /** A node that is not understood is still searched, so that rules about tables apply to it too. */
  visit(nodes: Node | (Node | undefined)[] | undefined, outer: At): void {
    for (const node of [nodes].flat()) {
      for (const [type, body] of Object.entries(node ?? {})) {
        const at = this.deeper(outer);
        const visitor = visitors[type as NodeType] as ((node: unknown, at: At) => void) | undefined;
        if (!visitor && !containers.has(type)) at.part.doubt(`its ${type} is not understood`);
        if (visitor) visitor(body, at);
        else this.inside(body, at);
      }
    }
  }

  /** Visits every node in these fields. A field that can hold only one type has it without its name. */
  inside(fields: object, at: At): void {
    if ('relname' in fields) {
      at.part.doubt('what it does to a table is not understood');
      for (const access of ['read', 'written'] as const)
        at.part.note(access, tableOf(fields as Body<'RangeVar'>), anyColumn);
    }
    for (const value of Object.values(fields)) {
      if (typeof value !== 'object' || value === null) continue;
      if (Array.isArray(value) || /^[A-Z]/.test(Object.keys(value)[0] ?? '')) this.visit(value, at);
      else this.inside(value, at);
    }
  }

  #spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > limits.steps) throw new InvalidSql('the SQL has too many tables and columns to follow');
  }
}
