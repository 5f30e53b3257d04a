import {
  confirmMarks,
  isWholeResult,
  leaveMarks,
  type MarkStore,
  renewMarks,
  withResult,
} from '@secondkey/authority';
import { type Policy, resultMarks } from '@secondkey/policy-file';
import {
  Action,
  dataOf,
  isFinal,
  type Marking,
  type Payload,
  Receipt,
  type Status,
} from '@secondkey/protocol';

const Ending = Action.pick({ result: true }).extend({
  receipt: Receipt.pick({ truncated: true, source: true }).nullable(),
});

interface MarkedCall {
  payload: Payload;
  marking: Marking;
}

/** Does what the gate does when a call has executed with this result. */
export function confirmResult(
  store: MarkStore,
  policy: Policy,
  { payload, marking }: MarkedCall,
  told: Parameters<typeof isWholeResult>[0],
  now: number,
): void {
  const names = marking.leaves.flatMap(({ name, awaitsResult }) => (awaitsResult ? name : []));
  const isKnown = names.length > 0 && isWholeResult(told, policy.tool(payload.tool)?.terms ?? null);
  const found = isKnown ? resultMarks(policy, { payload, names, result: told.result }).marks : undefined;
  confirmMarks(store, withResult(marking, found), payload.id, now);
}

/** Leaves the candidate's marks as the recorded calls are granted and end. */
export class ReplayedMarks {
  readonly #store: MarkStore;
  readonly #policy: Policy;
  readonly #open = new Map<string, MarkedCall>();

  constructor(store: MarkStore, policy: Policy) {
    this.#store = store;
    this.#policy = policy;
  }

  /** For a call that has its verdict. `runs` says when it would under the candidate. */
  judged(
    payload: Payload,
    marking: Marking | undefined,
    runs: 'never' | 'at once' | 'as recorded',
    now: number,
  ): void {
    if (marking) renewMarks(this.#store, marking.scope, now);
    if (!marking?.leaves.length || runs === 'never') return;
    this.#open.set(payload.id, { payload, marking });
    if (runs === 'as recorded') return;
    leaveMarks(this.#store, marking, payload, now);
    confirmMarks(this.#store, marking, payload.id, now);
  }

  revised(id: string, status: Status, body: string | null | undefined, now: number): void {
    const call = this.#open.get(id);
    if (!call) return;
    if (isFinal(status)) this.#open.delete(id);
    if (status === 'executing') leaveMarks(this.#store, call.marking, call.payload, now);
    if (status !== 'executed') return;
    const ending = body ? Ending.safeParse(dataOf(body)).data : undefined;
    confirmResult(this.#store, this.#policy, call, { ...ending?.receipt, result: ending?.result }, now);
  }
}
