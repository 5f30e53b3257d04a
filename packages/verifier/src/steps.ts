// Authority is about steps, however they were divided among revisions. Earlier releases gave each step its own.
import { type Change, type ReceiptClaims, type Statement, type StepClaims } from '@secondkey/protocol';
import type { z } from 'zod';

export interface Logged<Claims> {
  seq: number;
  statement: Statement<Claims>;
}

/** Its revision's statement, with the claims of this step alone. */
export interface Step extends Logged<Omit<StepClaims, 'evaluation'>> {
  /** Set on all but the first step of a revision. */
  follows?: true;
  /** The policy service's statement, in place of its text in the claims. */
  evaluation?: Statement;
  /** Whether the body, though it is not erased, lacks the tests that `evaluation` names. */
  lacksTests?: true;
  /** From the body, unless it is erased: a seal's tool, the hashes of marks, and the arguments of the built-in tool. */
  tool?: string;
  markHashes?: string[];
  change?: Change;
}

export type LoggedReceipt = Logged<z.infer<typeof ReceiptClaims>>;

/** One action's entries. Topics have no order between them, so neither have these, but within a revision. */
export interface History {
  steps: Step[];
  receipts: LoggedReceipt[];
}

export const inOrder = (steps: Step[]) =>
  steps.toSorted((a, b) => a.statement.claims.revision - b.statement.claims.revision || a.seq - b.seq);

/** The step that each revision begins with. */
export const revisionsIn = (steps: Step[]) => steps.filter(({ follows }) => !follows);
