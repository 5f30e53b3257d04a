import { isFinal, isKind, kinds, randomHex, sha256 } from '@secondkey/protocol';
import { type History, type LoggedReceipt, type Objection, objectionTo, type Revision } from './authority.ts';
import type { Inspected } from './inspect.ts';
import { Roster } from './roster.ts';

/** A set of facts in a few dozen bytes each. The salt is new in each run, so no collision can be prepared. */
class Fingerprints {
  readonly #salt = randomHex();
  /** One Set holds at most 2^24 items. */
  readonly #shards = new Map<string, Set<number>>();

  #find(fact: unknown[]): [Set<number>, number] {
    const hash = sha256(`${this.#salt} ${fact.join(' ')}`);
    const shard = this.#shards.get(hash.slice(0, 2)) ?? new Set();
    this.#shards.set(hash.slice(0, 2), shard);
    return [shard, Number.parseInt(hash.slice(2, 15), 16)];
  }

  add(...fact: unknown[]): void {
    const [shard, print] = this.#find(fact);
    shard.add(print);
  }

  has(...fact: unknown[]): boolean {
    const [shard, print] = this.#find(fact);
    return shard.has(print);
  }
}

/** Gathers each action's entries until it has ended, checks them, and then keeps only its fingerprints. */
export class Histories {
  readonly roster = new Roster();
  actionCount = 0;
  readonly #open = new Map<string, History>();
  readonly #ended = new Fingerprints();

  add({ seq, statement, evaluation }: Inspected): Objection | undefined {
    if (isKind(statement, kinds.principal) && !this.roster.add(seq, statement))
      return { seq, cause: 'it repeats a revision of a principal' };
    if (isKind(statement, kinds.receipt)) return this.#addReceipt({ seq, statement });
    if (isKind(statement, kinds.action))
      return this.#addRevision({ seq, statement, evaluation: evaluation?.statement });
    return undefined;
  }

  /** What stands against the actions that have not been closed. */
  objections(): Objection[] {
    const open = [...this.#open].flatMap(
      ([id, history]) => naming(id, objectionTo(history, this.roster)) ?? [],
    );
    return [...open, ...this.roster.objections()];
  }

  #addReceipt(receipt: LoggedReceipt): Objection | undefined {
    const { subject, claims } = receipt.statement;
    if (this.#open.has(subject) || !this.#ended.has(subject))
      return this.#extend(subject, ({ receipts }) => receipts.push(receipt));
    if (this.#ended.has(subject, claims.payloadHash, claims.claim)) return undefined;
    return naming(subject, { seq: receipt.seq, cause: 'it is an execution that nobody granted' });
  }

  #addRevision(revision: Revision): Objection | undefined {
    const { subject, claims } = revision.statement;
    if (claims.revision === 1) this.actionCount++;
    if (this.#open.has(subject) || !this.#ended.has(subject))
      return this.#extend(subject, ({ revisions }) => revisions.push(revision));
    // Only a late receipt, a spot check or a rollback can follow the end, and none changes the status.
    const isAfterword =
      (claims.receipt ?? claims.spotCheck ?? claims.undoneBy) &&
      !claims.seal &&
      !claims.grant &&
      !claims.vote;
    if (isAfterword && this.#ended.has(subject, claims.payloadHash, claims.status)) return undefined;
    return naming(subject, { seq: revision.seq, cause: 'the action had already ended' });
  }

  #extend(id: string, add: (history: History) => void): Objection | undefined {
    const history = this.#open.get(id) ?? { revisions: [], receipts: [] };
    this.#open.set(id, history);
    add(history);

    const claims = history.revisions.map(({ statement }) => statement.claims);
    const grant = claims.find((each) => each.grant)?.grant;
    const last = claims.find(({ status }) => isFinal(status));
    if (!last) return undefined;
    const objection = objectionTo(history, this.roster);
    if (objection) return objection.incomplete ? undefined : naming(id, objection);

    this.#open.delete(id);
    this.#ended.add(id);
    if (grant) for (const part of [grant.claim, last.status]) this.#ended.add(id, last.payloadHash, part);
    return undefined;
  }
}

function naming(id: string, objection: Objection | undefined): Objection | undefined {
  return objection && { ...objection, cause: `${objection.cause} (${id})` };
}
