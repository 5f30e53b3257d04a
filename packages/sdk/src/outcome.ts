import type { Action, Status } from '@secondkey/protocol';
import { SecondkeyError } from './error.ts';
import { isPassing } from './transport.ts';

/** What came of a gated call. Only `executed` means that it ran. */
export interface Outcome<Result = unknown> {
  /** Beside an action's statuses: the gate gave no answer, or would not take the proposal. */
  status: Status | 'unavailable' | 'refused';
  /** For the model: what happened, what a person changed or said, and whether to try again. */
  message: string;
  /** The tool's answer. On a repeat it is the stored one, which has been through JSON. */
  result: Result | null;
  /** The latest action, after any edit and any asking again. */
  action: Action | null;
}

export function outcomeOf<Result>(action: Action): Outcome<Result> {
  return { status: action.status, message: action.message, result: action.result as Result | null, action };
}

export function refused(why: string): Outcome<never> {
  return {
    status: 'refused',
    message: `The call was refused and did not run: ${why}`,
    result: null,
    action: null,
  };
}

/** Turns the gate's refusal or silence into a "no". Any other error is the caller's, and is thrown on. */
export function outcomeOfError(error: unknown): Outcome<never> {
  if (!(error instanceof SecondkeyError)) throw error;
  if (!isPassing(error)) return refused(error.message);
  const advice = 'Do not assume that it ran, and do not try it again or in another way. Tell the user.';
  return {
    result: null,
    action: null,
    status: 'unavailable',
    message: `The approval gate cannot take or report on the call now. ${advice}`,
  };
}

/** Whether an executed action's `message` says more than that it ran. */
export function hasNews({ edit, closedBy, votes, receipt }: Action): boolean {
  const isOnlyAccepted = !receipt?.source && receipt?.attempts.at(-1)?.httpStatus === 202;
  return Boolean(
    edit ||
      closedBy ||
      votes.some(({ comment }) => comment) ||
      receipt?.truncated ||
      receipt?.source === 'check' ||
      isOnlyAccepted,
  );
}

/** What the model has to be told beside the result, unless the call ran as proposed. */
export function noticeOf({ status, message, result, action }: Outcome) {
  return status === 'executed' && !(action && hasNews(action)) && result !== null
    ? undefined
    : { status, message };
}

/** The bare result of a call that ran as proposed, and otherwise what the model has to be told. */
export function forModel(outcome: Outcome): unknown {
  const { result } = outcome;
  const notice = noticeOf(outcome);
  if (!notice) return result;
  return result === null ? notice : { ...notice, result };
}
