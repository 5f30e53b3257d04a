import { isFinal, isKind, kinds } from '@secondkey/protocol';
import { type History, type LoggedReceipt, type Objection, objectionTo, type Revision } from './authority.ts';
import { Endings } from './endings.ts';
import type { Inspected } from './inspect.ts';
import { Roster } from './roster.ts';

/** Gathers each action's entries until it has ended, checks them, and then keeps only its ending. */
export class Histories {
  readonly roster = new Roster();
  actionCount = 0;
  readonly #open = new Map<string, History>();
  readonly #ended = new Endings();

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
    return [...open, ...this.#ended.objections(), ...this.roster.objections()];
  }

  close(): void {
    this.#ended.close();
  }

  #addReceipt(receipt: LoggedReceipt): Objection | undefined {
    const { subject } = receipt.statement;
    if (this.#open.has(subject) || !this.#ended.has(subject))
      return this.#extend(subject, ({ receipts }) => receipts.push(receipt));
    const cause = this.#ended.addReceipt(receipt);
    return cause ? naming(subject, { seq: receipt.seq, cause }) : undefined;
  }

  #addRevision(revision: Revision): Objection | undefined {
    const { subject, claims } = revision.statement;
    if (claims.revision === 1) this.actionCount++;
    if (this.#open.has(subject) || !this.#ended.has(subject))
      return this.#extend(subject, ({ revisions }) => revisions.push(revision));
    const cause = this.#ended.addRevision(revision);
    return cause ? naming(subject, { seq: revision.seq, cause }) : undefined;
  }

  #extend(id: string, add: (history: History) => void): Objection | undefined {
    const history = this.#open.get(id) ?? { revisions: [], receipts: [] };
    this.#open.set(id, history);
    add(history);

    const { revisions } = history;
    if (!revisions.some(({ statement }) => isFinal(statement.claims.status))) return undefined;
    const objection = objectionTo(history, this.roster);
    if (objection) return objection.incomplete ? undefined : naming(id, objection);

    this.#open.delete(id);
    const last = revisions.find(({ statement }) => statement.claims.revision === revisions.length);
    const grant = revisions.find(({ statement }) => statement.claims.grant)?.statement.claims.grant;
    if (last) this.#ended.end(last, grant?.claim);
    return undefined;
  }
}

function naming(id: string, objection: Objection | undefined): Objection | undefined {
  return objection && { ...objection, cause: `${objection.cause} (${id})` };
}
