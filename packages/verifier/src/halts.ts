import { isHaltedBy } from '@secondkey/authority';
import { type Halt, type kinds, type Statement } from '@secondkey/protocol';
import type { z } from 'zod';
import type { Objection } from './authority.ts';
import { isBefore, type Moment, momentOf } from './moment.ts';
import type { Run } from './runs.ts';

type Span = Pick<Halt, 'tenant' | 'tool' | 'agent'> & { placed?: Moment; lifted?: Moment };

/** Every halt. A person places each, so there are few. */
export class Halts {
  readonly #spans = new Map<string, Span>();

  add(seq: number, statement: Statement<z.infer<typeof kinds.halt.claims>>): void {
    const { subject, tenant, claims } = statement;
    const span = this.#spans.get(subject) ?? { tenant: tenant ?? '', tool: claims.tool, agent: claims.agent };
    span[claims.lifted ? 'lifted' : 'placed'] ??= momentOf(seq, statement);
    this.#spans.set(subject, span);
  }

  /** The first grant that was made under a halt. */
  objectionIn(runs: Iterable<[string, Run]>): Objection | undefined {
    if (this.#spans.size === 0) return undefined;
    let first: Objection | undefined;
    for (const [id, run] of runs) {
      for (const [halt, { placed, lifted, ...scope }] of this.#spans) {
        if (!placed || !isHaltedBy(scope, run)) continue;
        const grant = run.grants.find(
          (each) => isBefore(placed, each) && (!lifted || isBefore(each, lifted)),
        );
        if (grant && grant.seq < (first?.seq ?? Infinity))
          first = { seq: grant.seq, cause: `it was granted under ${halt} (${id})`, incomplete: !lifted };
      }
    }
    return first;
  }
}
