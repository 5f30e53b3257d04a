import { mayFollowEnd, type Objection } from './authority.ts';
import { fingerprint, SpillMap } from './spill-map.ts';
import type { LoggedReceipt, Step } from './steps.ts';

const notGranted = '-';
const printOfGrant = (payloadHash: string, claim: string) => fingerprint(16, payloadHash, claim);
const printOfStanding = ({ statement: { tenant, claims } }: Step) =>
  fingerprint(16, tenant, claims.agent, claims.payloadHash, claims.status);

/** Just enough of each action that has ended and been checked to judge what may still follow it. */
export class Endings {
  /** The last revision's number, a fingerprint of how it stands, and one of its grant. */
  readonly #ended = new SpillMap();
  /** Revisions that have overtaken an earlier one: the entry of each, by action and number. */
  readonly #early = new Map<string, Map<number, number>>();

  has(id: string): boolean {
    return this.#ended.get(id) !== undefined;
  }

  /** `claim` is that of the action's grant, if it had one. */
  end(last: Step, claim: string | undefined): void {
    const { subject, claims } = last.statement;
    const grant = claim ? printOfGrant(claims.payloadHash, claim) : notGranted;
    this.#ended.set(subject, `${claims.revision} ${printOfStanding(last)} ${grant}`);
  }

  /** Gives what stands against the receipt. */
  addReceipt({ statement: { subject, claims } }: LoggedReceipt): string | undefined {
    const isGranted = this.#read(subject).grant === printOfGrant(claims.payloadHash, claims.claim);
    return isGranted ? undefined : 'it is an execution that nobody granted';
  }

  /** Gives what stands against the step. */
  addStep(step: Step): string | undefined {
    const { subject: id, claims } = step.statement;
    const { last, standing, grant } = this.#read(id);
    if (!mayFollowEnd(claims, grant !== notGranted) || standing !== printOfStanding(step))
      return 'the action had already ended';
    if (step.follows) return undefined;
    const early = this.#early.get(id) ?? new Map<number, number>();
    if (claims.revision <= last || early.has(claims.revision))
      return `it is a second revision ${claims.revision}`;

    early.set(claims.revision, step.seq);
    let reached = last;
    while (early.delete(reached + 1)) reached++;
    this.#ended.set(id, `${reached} ${standing} ${grant}`);
    if (early.size > 0) this.#early.set(id, early);
    else this.#early.delete(id);
    return undefined;
  }

  objections(): Objection[] {
    return [...this.#early].map(([id, early]) => ({
      seq: early.values().next().value ?? 0,
      cause: `revision ${this.#read(id).last + 1} is missing (${id})`,
      incomplete: true,
    }));
  }

  #read(id: string) {
    const [last, standing, grant] = this.#ended.get(id)?.split(' ') ?? [];
    return { last: Number(last), standing, grant };
  }
}
