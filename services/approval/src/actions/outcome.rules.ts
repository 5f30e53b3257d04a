import {
  type Action,
  canonicalJson,
  type Mark,
  type Outcome,
  type Principal,
  type Receipt,
  resultBytesMax,
  sha256,
  shorten,
} from '@secondkey/protocol';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import type { ActionState } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';
import { markingWith } from './marks.rules.ts';
import { current, currentFor, note, revise, type Revision } from './revise.rules.ts';

/** Takes the executor's receipt, however late. `marks` is what policy has made of its result. */
export function takeReceipt(
  id: string,
  receiptId: string,
  receipt: Receipt,
  bytes: number,
  marks?: Mark[],
): Command<void> {
  return {
    actions: [id],
    bytes,
    run(world) {
      const state = current(world, id);
      if (state?.claim?.nonceHash !== receipt.claim || state.action.payloadHash !== receipt.payloadHash)
        return;
      record(world, state, receiptId, { ...receipt, marks });
    },
  };
}

export interface Report {
  nonce: string;
  outcome: Outcome;
  result?: unknown;
}

/** An agent's own receipt, for a tool that runs in its process. */
export function report(
  agent: Principal,
  id: string,
  { nonce, outcome, result }: Report,
  marks?: Mark[],
): Command<ActionState | Refused> {
  return {
    actions: [id],
    run(world) {
      const state = currentFor(world, agent, id);
      if (!state) return noSuchAction;
      if (agent.kind !== 'agent' || state.run?.by !== 'agent' || state.claim?.nonceHash !== sha256(nonce)) {
        return new Refused(
          'wrong_claimant',
          'Only the nonce that claimed this action can report its result.',
        );
      }
      const reported = state.action.receipt?.outcome ?? 'unknown';
      if (reported !== 'unknown' && reported !== outcome) {
        return new Refused('too_late', `This action was already reported as ${reported}.`);
      }
      const code = ({ executed: null, failed: 'tool_refused', unknown: 'outcome_unclear' } as const)[outcome];
      const kept =
        state.run.keepResult === 'hash' ? { sha256: sha256(canonicalJson(result ?? null)) } : result;
      return record(world, state, null, {
        outcome,
        code,
        result: kept,
        truncated: false,
        attempts: [],
        marks,
      });
    },
  };
}

export function record(
  world: World,
  state: ActionState,
  receiptId: string | null,
  {
    outcome,
    code,
    result = null,
    truncated,
    attempts,
    source,
    marks,
  }: Omit<Receipt, 'claim' | 'payloadHash'> & { marks?: Mark[] },
  claims?: Revision['claims'],
): ActionState {
  const seen = receiptId ?? outcome;
  if (state.receipts.includes(seen)) return state;

  const { action } = state;
  const cut = cutToFit(result, resultBytesMax(action));
  const receipt = { outcome, truncated: truncated || cut !== undefined, attempts, ...(source && { source }) };
  const told = tellsMore(receipt, action.receipt) && { receipt, result: cut ?? result };
  return revise(world, state, {
    action: told ? { ...told, ...(!action.final && { status: outcome, code: code ?? outcome }) } : {},
    state: {
      receipts: [...state.receipts, seen],
      marking: markingWith(state, told && !receipt.truncated ? marks : undefined),
    },
    claims: { ...claims, receipt: { id: receiptId, outcome } },
  });
}

/** The start of a result that would make its action too large to publish. No character takes over six bytes. */
function cutToFit(result: unknown, bytesMax: number): string | undefined {
  const json = JSON.stringify(result);
  if (Buffer.byteLength(json) <= bytesMax) return undefined;
  return shorten(typeof result === 'string' ? result : json, Math.floor(bytesMax / 6) - 1);
}

/** A success settles everything. A refusal says nothing about attempts that came after it. */
function tellsMore(receipt: NonNullable<Action['receipt']>, known: Action['receipt']): boolean {
  if (!known) return true;
  if (known.outcome === 'executed' || receipt.outcome === 'unknown') return false;
  return receipt.outcome === 'executed' || receipt.attempts.length >= known.attempts.length;
}

/** It carries no authority: a call that follows is judged like any other. */
export function noteDelivery(agent: Principal, id: string): Command<ActionState | Refused> {
  return {
    actions: [id],
    run(world) {
      const state = currentFor(world, agent, id);
      if (!state) return noSuchAction;
      if (agent.kind !== 'agent')
        return new Refused('forbidden', "Only the action's agent can have had its outcome.");
      if (state.action.final || state.action.status === 'unknown') note(world, state, { isDelivered: true });
      return state;
    },
  };
}
