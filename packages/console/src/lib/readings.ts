// The readings of an action's facts, and why it was asked again. The CLI says the same, so this uses nothing of the browser's.
import type { Action, JsonObject, Moved } from '@secondkey/protocol';
import { canonicalJson, isJsonObject } from './protocol.ts';

/** Every value that is not itself an object with fields, by its path. */
export function leavesOf(object: JsonObject, prefix = ''): [path: string, value: unknown][] {
  return Object.entries(object).flatMap(([key, value]): [string, unknown][] => {
    // A key with a dot in it must not pass for two.
    const path = /^[\w-]+$/.test(key)
      ? `${prefix}${prefix && '.'}${key}`
      : `${prefix}[${JSON.stringify(key)}]`;
    return isJsonObject(value) && Object.keys(value).length > 0 ? leavesOf(value, path) : [[path, value]];
  });
}

/** All that differs between two readings, whether or not policy names it. */
export function movesBetween(first: JsonObject, second: JsonObject): Moved[] {
  const [before, after] = [new Map(leavesOf(first)), new Map(leavesOf(second))];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((fact) => ({ fact, seen: before.get(fact), now: after.get(fact) }))
    .filter(({ seen, now }) => canonicalJson({ value: seen }) !== canonicalJson({ value: now }));
}

/** When policy took its second look. It records one of a pending call only if that ends the call. */
export const whenRechecked = ({ timeline }: Pick<Action, 'timeline'>) =>
  timeline.some(({ status }) => status === 'approved') ? 'just before the call' : 'after the policy changed';

/** Whether the second look is what ended it. */
const wasStopped = ({ recheck, status }: Action) =>
  Boolean(recheck) && (status === 'superseded' || status === 'blocked');

/** What has to be said first of an action that was asked again, or that took the place of one. `moved` goes under it. */
export function describeAskingAgain(action: Action): [headline: string, detail: string] | undefined {
  const { moved, recheck, code, supersedes, edit, verdict } = action;
  if (wasStopped(action) && moved)
    return [
      code === 'asked_again' ? 'Asked again: the facts moved.' : 'The facts moved.',
      'The call did not run, since it was approved on other facts.',
    ];
  // Erasure takes the reason, and what moved.
  if (recheck?.reason && code === 'asked_again')
    return ['Asked again.', `The call did not run, since it came to need a new review: ${recheck.reason}`];
  // An action keeps the edit of the one before it, so only one without is known to be the same call.
  if (!supersedes || (edit && !moved)) return undefined;
  const again = verdict === 'ask' ? 'Asked again' : 'Judged again';
  return moved
    ? [
        `${again}: the facts moved.`,
        'This call was approved on other facts, and that approval does not count.',
      ]
    : [`${again}.`, 'This call was judged before, and no earlier approval counts.'];
}

/** Why a person's approval held, for a call that started on other facts than they saw. */
export function whyApprovalStood({ votes, timeline }: Action): string | undefined {
  return votes.length > 0 && timeline.some(({ status }) => status === 'executing')
    ? 'The approval stood, since policy allows this change or does not use these values.'
    : undefined;
}
