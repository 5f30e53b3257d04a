// How an action stands, in the words of every list, page and spreadsheet. A browser loads this, so it imports only types.
import type { Action, Status } from './action.ts';

export const statusLabels: Record<Status, string> = {
  proposed: 'Proposed',
  pending: 'Pending',
  approved: 'Approved',
  executing: 'Executing',
  executed: 'Executed',
  unknown: 'Unknown',
  failed: 'Failed',
  blocked: 'Blocked',
  rejected: 'Rejected',
  expired: 'Expired',
  superseded: 'Superseded',
  cancelled: 'Cancelled',
};

export type Outcomes = Pick<Action, 'status'> & Partial<Pick<Action, 'receipt'>>;

/** A final status never changes, even when a receipt that comes after it says the opposite. */
export function standingOf({ status, receipt }: Outcomes): { label: string; isContradicted: boolean } {
  if (receipt?.outcome === 'executed' && status !== 'executed')
    return { label: `Took effect, though recorded as ${status}`, isContradicted: true };
  if (receipt?.outcome === 'failed' && status === 'executed')
    return { label: 'In doubt, though recorded as executed', isContradicted: true };
  return { label: statusLabels[status], isContradicted: false };
}

const unique = (ids: string[]) => [...new Set(ids)].join(', ');

function closingVerb({ status }: Action): string {
  return status === 'cancelled' ? 'Cancelled' : `Marked as ${status}`;
}

/** Who did what to an action, the latest first, and when the latest was. Null if nobody has done anything. */
export function decisionOf(action: Action): { text: string; at: string | null } | null {
  const { status, code, votes, closedBy, coveredBy = [], timeline } = action;
  const voters = (wanted: string) =>
    unique(votes.flatMap(({ by, decision }) => (decision === wanted ? by : [])));
  // Approvals that never came to enough are not to be read as the call's approval.
  const wasApproved = timeline.some((step) => step.status === 'approved');
  const approval = wasApproved ? 'Approved' : status === 'pending' ? 'Approved so far' : 'Earlier approval';
  const deeds = [
    [closingVerb(action), closedBy?.id],
    ['Rejected', voters('reject')],
    [code === 'asked_again' ? 'Asked again' : 'Edited', voters('edit')],
    [approval, voters('approve')],
    ['Covered', unique(coveredBy.map(({ voter }) => voter))],
  ].flatMap(([verb, who]) => (who ? `${verb} by ${who}` : []));
  if (deeds.length === 0) return null;
  return { text: deeds.join(' · '), at: (closedBy ? timeline : votes).at(-1)?.at ?? null };
}

/** Why a call that ran unreviewed is up for a spot check. */
export function spotCheckCause({ verdict, coveredBy }: Action): 'Remembered' | 'Warned' | 'Sampled' {
  if (coveredBy?.length) return 'Remembered';
  return verdict === 'warn' ? 'Warned' : 'Sampled';
}
