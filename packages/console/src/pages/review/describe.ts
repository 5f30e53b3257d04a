import type { Action, Principal } from '@secondkey/protocol';
import { approvalsMissing, hasVoted, isReviewer } from '../../lib/action.ts';
import { countOf } from '../../lib/format.ts';
import { isOwner, standingOf } from '../../lib/protocol.ts';

const saying = (comment: string | null | undefined) => (comment ? ` “${comment}”` : '');

/** Where an action stands, as a headline and its detail. Nothing while the next move is the reader's. */
export function describeStanding(
  action: Action,
  me: Principal,
): [headline: string, detail: string] | undefined {
  const { votes, closedBy, code } = action;
  const name = (id = 'a reviewer') => (id === me.id ? 'you' : id);
  const last = votes.at(-1);
  const approvers = new Intl.ListFormat('en').format(new Set(votes.map(({ by }) => name(by))));
  const unasked = action.coveredBy
    ? 'A remembered approval covered it.'
    : 'Policy let it run without review.';
  const remembered = votes.some((vote) => vote.rememberedAs?.length) ? ', and remembered' : '';
  const authority = approvers ? `Approved by ${approvers}${remembered}.` : unasked;
  const resolved = closedBy && `Confirmed by ${name(closedBy.id)}.${saying(closedBy.comment)}`;

  if (standingOf(action).isContradicted)
    return action.status === 'executed'
      ? [
          'It may have had no effect.',
          'It was recorded as executed, but a late receipt from the tool says not.',
        ]
      : [
          'It did take effect.',
          `It was recorded as ${action.status}, but a late receipt from the tool says so.`,
        ];

  switch (action.status) {
    case 'proposed':
      return ['Checking policy.', 'The call has not run.'];
    case 'pending': {
      const missing = `It needs ${countOf(approvalsMissing(action), 'more approval')}.`;
      if (hasVoted(me, action)) return ['You approved.', missing];
      if (isReviewer(me, action)) return undefined;
      return isOwner(me, action)
        ? ['Waiting for a second person.', 'This is your own agent’s call.']
        : ['Waiting for others.', 'You hold none of the roles it asks for.'];
    }
    case 'approved':
      return [action.runBy === 'agent' ? 'Waiting for the agent to run it.' : 'Waiting to run.', authority];
    case 'executing':
      return ['Running now.', authority];
    case 'executed':
      return ['Executed.', resolved ?? authority];
    case 'failed': {
      if (action.receipt?.attempts.at(-1)?.error === 'unproven')
        return [
          'Not sent.',
          'The executor found no proof of the approvals that it needs. Tell your security team.',
        ];
      const cause = code === 'not_sent' ? 'The call never reached the tool.' : 'The tool refused the call.';
      return ['Failed, with no effect.', resolved ?? cause];
    }
    case 'unknown':
      return [
        'The outcome is unknown.',
        'The call may have taken effect. Look in the tool’s own records, then say which.',
      ];
    case 'blocked':
      return [
        'Blocked by policy:',
        `${action.reason?.replace(/\.$/, '') ?? 'the reason has been erased'}. The call did not run.`,
      ];
    case 'rejected':
      return [`Rejected by ${name(last?.by)}.`, `The call did not run.${saying(last?.comment)}`];
    case 'expired': {
      const missed = action.timeline.at(-2)?.status === 'approved' ? 'approved but not run' : 'not approved';
      return ['Expired.', `It was ${missed} in time, so the call did not run.`];
    }
    case 'superseded':
      if (action.recheck && action.timeline.at(-2)?.status === 'pending')
        return ['Policy changed.', 'A new action took its place, with no votes.'];
      if (action.recheck) return ['Did not run.', `${authority} A new action took its place.`];
      if (code === 'asked_again')
        return [`Asked again by ${name(last?.by)}.`, 'A new action took its place.'];
      return [`Edited by ${name(last?.by)}.`, `A new action took its place.${saying(last?.comment)}`];
    case 'cancelled':
      return [
        `Cancelled by ${name(closedBy?.id ?? action.agent)}.`,
        `The call did not run.${saying(closedBy?.comment)}`,
      ];
  }
}
