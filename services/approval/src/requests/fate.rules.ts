import type { Action, Fate } from '@secondkey/protocol';

type Refusal = Extract<Fate, { is: 'refused' }>['problem'];
type Answer = Partial<Action> & Pick<Extract<Fate, { is: 'done' }>, 'items'>;

/**
 * `committed` has the result of each commit that the rules took. A request can fail after one, as when its client
 * leaves while an edit waits for its verdict, and has then not been refused.
 */
export function fateOf(status: number, body: unknown, committed: unknown[], isAboutOneAction: boolean): Fate {
  if (status < 400) {
    const { id, payloadHash, items } = (body ?? {}) as Answer;
    return {
      is: 'done',
      status,
      action: isAboutOneAction && payloadHash ? id : undefined,
      items: items?.map((item) => ({ id: item.id, problem: item.problem })),
    };
  }
  const { action } = (committed[0] ?? {}) as { action?: Partial<Action> };
  if (isAboutOneAction && action?.id) return { is: 'done', status: 200, action: action.id };
  if (committed.length > 0 || status >= 500) return { is: 'unknown' };
  const { code, detail } = body as Refusal;
  return { is: 'refused', problem: { status, code, detail } };
}
