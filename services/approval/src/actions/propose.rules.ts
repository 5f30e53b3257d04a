import { unsettled } from '@secondkey/authority';
import {
  type Action,
  type Call,
  canonicalJson,
  changeTool,
  type Evaluation,
  hasContent,
  hashPayload,
  kinds,
  limits,
  type Payload,
  payloadOf,
  type Principal,
  type Refusal,
  toTime,
  type Trace,
} from '@secondkey/protocol';
import { Refused } from '../core/refusal.rules.ts';
import { type ActionState, backlogKey } from '../core/state.rules.ts';
import { type Command, emit, type World } from '../core/world.rules.ts';
import { attributesOf } from './carried.rules.ts';
import { current, revise } from './revise.rules.ts';

/** How long an action waits for its verdict. */
const verdictWithinMs = 15 * 60_000;

export interface Proposed {
  state: ActionState;
  isNew: boolean;
}

export interface Arrival {
  trace?: Trace | null;
  /** Of a payload that policy has already judged. */
  judged?: { salt: string; evaluation: Evaluation };
  /** The call's `sizeOf`, if that is known. */
  bytes?: number;
  /** Why an agent with this backlog may not have a new action. A repeat is never asked about. */
  overLimit?: (backlog: number) => Refused | undefined;
}

/** Get-or-create: the id comes from the agent's idempotency key. */
export function propose(
  agent: Principal,
  id: string,
  call: Call,
  { trace, overLimit, judged, bytes = sizeOf(call) }: Arrival = {},
): Command<Proposed | Refused> {
  const backlog = backlogKey({ tenant: agent.tenant, agent: agent.id });
  return {
    actions: [id],
    creates: id,
    backlogs: [backlog],
    bytes,
    run(world) {
      if (agent.kind !== 'agent') return new Refused('forbidden', 'Only an agent can propose a call.');
      if (agent.disabled) return new Refused('forbidden', 'This agent is disabled.');
      if (call.tool === changeTool)
        return new Refused('forbidden', 'No agent can ask to change a principal.');
      if (bytes > limits.bodyBytesMax) return callTooLarge;

      const { tool, args, context } = call;
      const payload = { id, tenant: agent.tenant, agent: agent.id, owner: agent.owner, tool, args, context };
      const known = current(world, id);
      if (!known) {
        const refused = overLimit?.(world.backlogs.get(backlog) ?? 0);
        if (refused) return refused;
        const blank = blankState(world, { ...payload, salt: judged?.salt }, { trace });
        if (judged?.evaluation.withheld) blank.action.withheld = true;
        const attributes = judged && attributesOf(judged.evaluation);
        return { state: revise(world, blank, { attributes }), isNew: true };
      }
      // A call whose content is gone cannot be compared, and its key stays used.
      const { salt, owner, payloadHash } = known.action;
      if (!hasContent(known.action) || hashPayload({ ...payload, salt, owner }) === payloadHash)
        return { state: known, isNew: false };
      const advice = 'Send the same tool, arguments and context, or use a new key.';
      return new Refused('idempotency_conflict', `This idempotency key was used for another call. ${advice}`);
    },
  };
}

/** The canonical form can be the longer one: `1e15` has sixteen digits there. */
export function sizeOf({ args, context }: Pick<Call, 'args' | 'context'>): number {
  return Buffer.byteLength(canonicalJson([args, context]));
}

export const callTooLarge = new Refused(
  'too_large',
  `The arguments and context are over ${limits.bodyBytesMax} bytes. Send large content by reference.`,
);

/** The first step of an action. */
export function open(...[world, ...rest]: Parameters<typeof blankState>): ActionState {
  return revise(world, blankState(world, ...rest), {});
}

/** What an action has from where it came. */
export type Origin = Partial<
  Pick<Action, 'edit' | 'supersedes' | 'undoes' | 'trace' | 'moved' | 'seen'> &
    Pick<ActionState, 'edited' | 'rounds' | 'standsUnder'>
>;

/** An action as it is before its first step. */
export function blankState(
  world: World,
  { salt = world.random(), ...unsalted }: Omit<Payload, 'salt'> & { salt?: string | undefined },
  from?: Origin,
): ActionState {
  const payload = { ...unsalted, salt };
  const at = toTime(world.now);
  // If it began with a spread, Node 20 would take fifty times as long to build it.
  const { id, ...call } = payloadOf(payload);
  const action: Action = {
    id,
    ...call,
    revision: 0,
    status: 'proposed',
    final: false,
    code: null,
    message: '',
    payloadHash: hashPayload(payload),
    summary: null,
    verdict: null,
    reason: null,
    rules: [],
    facts: {},
    moved: from?.moved,
    seen: from?.seen,
    policyVersion: null,
    toolHash: null,
    runBy: null,
    asks: [],
    seats: [],
    escalatedTo: [],
    votes: [],
    recheck: null,
    result: null,
    receipt: null,
    closedBy: null,
    irreversible: null,
    spotCheck: null,
    edit: from?.edit ?? null,
    supersedes: from?.supersedes ?? null,
    supersededBy: null,
    undoable: false,
    undoes: from?.undoes ?? null,
    undoneBy: null,
    trace: from?.trace ?? null,
    createdAt: at,
    updatedAt: at,
    erasedAt: null,
    expiresAt: toTime(Math.min(world.now + verdictWithinMs, from?.edited?.deadline ?? Infinity)),
    timeline: [],
  };
  return {
    action,
    created: world.position + 1,
    changed: 0,
    barred: [],
    run: null,
    resource: null,
    wantsSpotCheck: false,
    marks: [],
    repeats: null,
    eraseAfterMs: null,
    history: unsettled,
    escalatedMs: 0,
    voters: [],
    edited: from?.edited ?? null,
    rounds: from?.rounds,
    standsUnder: from?.standsUnder,
    seal: null,
    claim: null,
    grant: '',
    receipts: [],
  };
}

/** Puts a refusal on `decisions`, and so in the audit log. */
export function recordRefusal(
  world: World,
  of: { id?: string; subject: string; principal: Principal; attempted: Refusal['attempted'] },
  { code, message }: Refused,
): void {
  const { id, subject, principal, attempted } = of;
  const claims = { principal: principal.id, attempted, code };
  emit(world, kinds.refusal, { id, subject, tenant: principal.tenant, data: { ...claims, message }, claims });
}
