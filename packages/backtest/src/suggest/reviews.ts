import {
  Action,
  ActionClaims,
  dataOf,
  EvaluationClaims,
  isFinal,
  kinds,
  peekStatement,
  type Statement,
  stepsOf,
} from '@secondkey/protocol';
import { Recorded } from '../recorded.ts';

export const Reviewed = Recorded.extend(
  Action.pick({
    revision: true,
    status: true,
    votes: true,
    analysis: true,
    irreversible: true,
    spotCheck: true,
    undoneBy: true,
  }).shape,
);
export type Reviewed = ReturnType<typeof Reviewed.parse>;

const Judged = EvaluationClaims.pick({ verdict: true, toolHash: true });

/** A rollback or a flag is a person's no as well, though it comes late. */
export const isObjectedTo = ({ status, code, spotCheck, undoneBy }: Reviewed) =>
  status === 'rejected' || code === 'edited' || spotCheck?.status === 'flagged' || undoneBy !== null;

/** The calls that people decided on, as each ended. Each took a person's time, so there are few. */
export class Reviews {
  readonly calls = new Map<string, Reviewed>();
  readonly #erasedTools = new Map<string, string | null>();
  readonly #erasedRefusals = new Set<string>();

  add({ type, subject: id, claims: unchecked }: Statement, body: string | null): void {
    const claims = type === kinds.action.type && ActionClaims.safeParse(unchecked).data;
    if (!claims) return;
    if (body === null) {
      for (const { evaluation = '', status, code } of stepsOf(claims)) {
        const judged = Judged.safeParse(peekStatement(evaluation)?.claims).data;
        if (judged?.verdict === 'ask') this.#erasedTools.set(id, judged.toolHash);
        if (status === 'rejected' || code === 'edited') this.#erasedRefusals.add(id);
      }
    } else if (isFinal(claims.status)) {
      const call = Reviewed.safeParse(dataOf(body)).data;
      if (!call || call.revision < (this.calls.get(id)?.revision ?? 0)) return;
      if (call.votes.length > 0 || isObjectedTo(call)) this.calls.set(id, call);
    }
  }

  /** Of an erased call that a person refused, only its tool's hash is left. */
  refusedToolHashes(): Set<string | null | undefined> {
    return new Set([...this.#erasedRefusals].map((id) => this.#erasedTools.get(id)));
  }
}
