import {
  type Action,
  canonicalJson,
  type Edit,
  type JsonObject,
  shorten,
  unproven,
} from '@secondkey/protocol';

const changesShownMax = 10;
const valueLengthMax = 200;

const doNotRetry = 'Do not try it again unchanged.';

/** By the last attempt's `error`. */
const doubts = new Map([
  ['job_not_named', ' The tool accepted it, and named no job that could be followed.'],
  ['job_unreadable', ' Its job never said that it had succeeded.'],
  ['job_refused', ' The tool would not say how its job ended, and its answer is the result.'],
  ['job_condition_error', " The policy's condition on its job gave an error."],
  ['failed_when_error', " The policy's failedWhen gave an error on the tool's answer."],
  ['check_error', " The policy's check for its effect gave an error."],
]);

/** What the model is told: what a person changed or said, what happened, and whether to try again. */
export function messageFor(action: Action, heldUpBy?: string): string {
  const { edit, args, status, erasedAt } = action;
  if (erasedAt)
    return `The call ended as ${status}, and its content has since been erased. Do not repeat it.`;
  const outcome = describeContradiction(action) ?? describeStatus(action, heldUpBy);
  const cut = action.receipt?.truncated ? ' The result is not whole.' : '';
  return (edit ? `${describeEdit(edit, args)} ${outcome}` : outcome) + cut;
}

function describeStatus(action: Action, heldUpBy?: string): string {
  const { status, code, reason, votes, closedBy, runBy, timeline } = action;
  const lastComment = quote('They said', votes.at(-1)?.comment);
  const approvalComment = quote(
    'A reviewer said',
    votes.findLast((vote) => vote.decision === 'approve')?.comment,
  );
  const closingComment = quote('They said', closedBy?.comment);
  const covering = [...new Set(action.coveredBy?.map(({ voter }) => voter))].join(' and ');
  const covered = covering && ` A remembered approval by ${covering} covered it.`;
  const lastError = action.receipt?.attempts.at(-1)?.error;
  const why = reason?.replace(/\.$/, '');

  switch (status) {
    case 'proposed':
      return 'The call is being checked against policy and has not run. Wait; do not propose it again.';
    case 'pending':
      return `The call is waiting for a person's approval (${why}) and has not run. Wait; do not propose it again.`;
    case 'approved':
      return `The call is approved and has not run yet.${covered} ${runBy === 'agent' ? 'Claim it to run it.' : 'Wait for its result.'}`;
    case 'executing':
      return 'The call is running. Wait for its result; do not propose it again.';
    case 'executed':
      return closedBy
        ? `A person confirmed that the call took effect.${closingComment} Do not repeat it.`
        : `${describeSuccess(action.receipt)}${covered}${approvalComment} Do not repeat it.`;
    case 'failed':
      if (closedBy)
        return `A person confirmed that the call took no effect.${closingComment} You may propose it again.`;
      if (lastError === unproven)
        return 'The executor could not prove for itself that the call has the approvals that it needs, so it took no effect. Tell a person, and do not try it again.';
      if (code !== 'not_sent')
        return `The tool refused the call, and it took no effect. Its answer is the result. ${doNotRetry}`;
      return `The call never reached the tool${lastError ? ` (${lastError})` : ''} and took no effect. You may propose it again.`;
    case 'unknown':
      if (lastError === 'tool_error' || lastError === 'job_failed')
        return 'The tool reported an error, which is the result, but it may have acted first. Do not repeat the call until you know what it did.';
      return `Nobody knows yet whether the call took effect.${doubts.get(lastError ?? '') ?? ''} Do not try it again: a person must check first.`;
    case 'blocked':
      if (code === 'no_longer_covered')
        return `The call did not run: ${why}. Propose it again, and a person will be asked.`;
      return code === 'facts_unavailable' || code === 'facts_unsettled' || code === 'over_limit'
        ? `The call was blocked and did not run: ${why}. You may propose it again later.`
        : `The call was blocked and did not run: ${why}. ${doNotRetry}`;
    case 'rejected':
      return `A reviewer rejected the call, and it did not run.${lastComment} ${doNotRetry}`;
    case 'expired': {
      const missed =
        timeline.at(-2)?.status === 'approved' ? 'It was approved but not run' : 'It was not approved';
      const cause = heldUpBy ? ` It had to wait because ${heldUpBy}.` : '';
      return `The call expired and did not run. ${missed} in time.${cause} Propose it again only if it is still needed.`;
    }
    case 'superseded':
      if (code === 'asked_again')
        return `${whyAskedAgain(action)}, so it did not run and is being judged again. Follow ${action.supersededBy} in its place.`;
      return `A reviewer edited the call, so it did not run as proposed.${lastComment} Follow ${action.supersededBy} in its place.`;
    case 'cancelled':
      if (code === 'restored')
        return 'The gate was restored from a backup and will not run the call, but may have run it before. Do not try it again: a person must check first.';
      return `The call was cancelled and did not run.${closingComment} Propose it again only if it is still needed.`;
  }
}

function whyAskedAgain({ moved, recheck }: Pick<Action, 'moved' | 'recheck'>): string {
  if (!recheck) return 'Policy changed while the call waited';
  // The values stay out, as facts are read with credentials that the model does not have.
  if (moved) return `Facts changed after the call was approved (${moved.map(({ fact }) => fact).join(', ')})`;
  return `The call has come to need a new review (${recheck.reason.replace(/\.$/, '')})`;
}

function describeSuccess(receipt: Action['receipt']): string {
  if (receipt?.source === 'check')
    return 'The call gave no clear answer, but a read has found that it took effect. The result is what that read gave.';
  return !receipt?.source && receipt?.attempts.at(-1)?.httpStatus === 202
    ? 'The tool has accepted the call, and may not have finished it.'
    : 'The call ran.';
}

function describeEdit({ original, comment }: Edit, args: JsonObject): string {
  const valueIn = (object: JsonObject, key: string) =>
    Object.hasOwn(object, key) ? canonicalJson(object[key]) : 'nothing';
  const changes = Object.keys({ ...original, ...args })
    .map((key) => [key, valueIn(original, key), valueIn(args, key)])
    .filter(([, from, to]) => from !== to)
    .map((texts) => texts.map((text) => shorten(text, valueLengthMax)))
    .map(([key, from, to]) => `${key} from ${from} to ${to}`);
  const more = changes.length > changesShownMax ? `, and ${changes.length - changesShownMax} more` : '';
  const what =
    changes.length > 0 ? changes.slice(0, changesShownMax).join(', ') + more : 'the call and changed it back';
  return `A reviewer changed ${what}.${quote('They said', comment)}`;
}

function describeContradiction({ status, final, receipt }: Action): string | undefined {
  if (!final || !receipt || receipt.outcome === 'unknown' || receipt.outcome === status) return undefined;
  return receipt.outcome === 'executed'
    ? `The call was recorded as ${status}, but a late receipt says that it did take effect. Do not repeat it.`
    : `The call was recorded as ${status}, but a late receipt says that it took no effect. Ask a person before you try again.`;
}

function quote(who: string, comment: string | null | undefined): string {
  return comment ? ` ${who}: “${comment}”.` : '';
}
