// Asking policy for the marks that a result leaves, before the commit that lets the agent have that result.
import { persist } from '@secondkey/async';
import { isWholeResult } from '@secondkey/authority';
import { type Mark, payloadOf, questions, type Receipt } from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { ActionState } from '../core/state.rules.ts';
import type { KnownRows } from '../core/known-rows.ts';
import { awaitedBy } from './marks.rules.ts';

/** Enough for a policy service to restart. After that the result is recorded, and its marks stay in doubt. */
const patienceMs = 8000;

export type ResultMarks = (
  id: string,
  told: Pick<Receipt, 'outcome'> & Partial<Pick<Receipt, 'result' | 'truncated' | 'source'>>,
) => Promise<Mark[] | undefined>;

export function createResultMarks(
  context: ServiceContext,
  known: Pick<KnownRows, 'get'>,
  read: (id: string) => Promise<ActionState | undefined>,
): ResultMarks {
  const onFault = faultLogger(context.log, 'got no marks for a result from the policy service');
  return async (id, told) => {
    if (told.outcome !== 'executed') return undefined;
    // The grant fixes which marks await the result, so most receipts need no read.
    const recalled = known.get(`actions/${id}`) as ActionState | null | undefined;
    const state = recalled?.claim ? recalled : await read(id);
    const names = state ? awaitedBy(state) : [];
    if (!state || names.length === 0) return undefined;

    const leaveInDoubt = (why: string) => {
      context.log.warn({ action: id, marks: names }, `marks stay in doubt, as ${why}`);
      return undefined;
    };
    if (!isWholeResult(told, state.run)) return leaveInDoubt('the whole result is not kept');
    const query = { payload: payloadOf(state.action), names, result: told.result };
    return persist(() => context.ask(questions.marks, query), AbortSignal.timeout(patienceMs), onFault).catch(
      () => leaveInDoubt('policy did not answer'),
    );
  };
}
