import { isOnOwnBehalf, isOwner, openRoles, rolesOn, withStoredSkips } from '@secondkey/authority';
import {
  type Action,
  type Assertion,
  canonicalJson,
  changeTool,
  type Edit,
  isAsserted,
  type JsonObject,
  limits,
  type Pin,
  type Principal,
  toTime,
  type Vote,
  voteChallenge,
  type Voter,
} from '@secondkey/protocol';
import { declare } from '../emergencies/emergency.rules.ts';
import { waitedMs } from './escalation.rules.ts';
import { callTooLarge, sizeOf } from '../actions/propose.rules.ts';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import { audited } from './refused-votes.rules.ts';
import { rememberingKeys, rememberVote } from '../remembered/remembered.rules.ts';
import {
  asPinned,
  countsAsPinned,
  hasConflict,
  isReviewer,
  needsPasskey,
  unlessLapsed,
  whyStranded,
} from './review.rules.ts';
import { currentFor, type Revision, revise } from '../actions/revise.rules.ts';
import { supersede } from '../actions/succession.rules.ts';
import { approve, votesWith } from './seal.rules.ts';
import { type ActionState, accountKey } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';

/** Past this many approvals, only one that fills a seat is taken. */
const spareVotersMax = 50;

export type Ballot = {
  payloadHash: string;
  comment?: string;
  assertion?: Assertion;
  via?: string;
  /** Policy has not confirmed that the chat's message shows the whole call. */
  isUnseen?: true;
  /** To remember an approval: the rows in which that would be kept. */
  rememberIn?: string[];
  isOneOfMany?: true;
  emergency?: boolean;
  /** The pinned reviewers, if there is such a file. */
  pins?: readonly Pin[];
} & ({ decision: 'approve' | 'reject' } | { decision: 'edit'; args: JsonObject });

/** Gives the action that the voter should look at next: after an edit, the new one. */
export function vote(voter: Principal, id: string, ballot: Ballot): Command<ActionState | Refused> {
  return audited(voter, id, casting(voter, id, ballot));
}

function casting(voter: Principal, id: string, ballot: Ballot): Command<ActionState | Refused> {
  const key = accountKey(voter.tenant, voter.id);
  return {
    actions: [id],
    accounts: [key],
    ...(ballot.rememberIn && { ...rememberingKeys, memories: ballot.rememberIn }),
    ...(ballot.emergency && { emergencies: [key] }),
    // Read again inside the commit: a vote from chat has no other check, and every vote names its voter's revision.
    run: (world) =>
      cast(world, world.accounts.get(key)?.principal ?? { ...voter, disabled: true }, id, ballot),
  };
}

function cast(world: World, person: Principal, id: string, ballot: Ballot): ActionState | Refused {
  if (person.kind !== 'person') return new Refused('not_a_person', 'Only a person can vote, never an agent.');
  const state = currentFor(world, person, id);
  if (!state) return noSuchAction;
  const { action } = state;
  if (action.status !== 'pending') {
    return new Refused('not_pending', `This action is ${action.status}, so it takes no votes.`);
  }
  const emergency = ballot.emergency || undefined;
  if (person.disabled || !isReviewer({ ...person, emergency }, action)) {
    if (isOwner(person, action))
      return new Refused(
        'conflict_of_interest',
        "This is your own agent's call, so you can fill no seat but the owner's. You can cancel it.",
      );
    const purpose = emergency ? 'may approve this action in an emergency' : 'this action asks for';
    const hint =
      !person.disabled && isReviewer({ ...person, emergency: true }, action)
        ? ' You may approve it only as an emergency.'
        : '';
    return new Refused('not_a_reviewer', `You hold none of the roles that ${purpose}.${hint}`);
  }
  if (ballot.payloadHash !== action.payloadHash) {
    return new Refused('payload_changed', "That is not this action's payload hash. Read the action again.");
  }

  const stranded = ballot.decision !== 'reject' && whyStranded(world, action);
  if (stranded)
    return new Refused(
      stranded.code === 'owner_changed' ? 'conflict_of_interest' : 'forbidden',
      `This call cannot run, as ${stranded.reason}. You can still reject it.`,
    );

  const { assertion, decision } = ballot;
  const isChange = action.tool === changeTool;
  if (
    ballot.isOneOfMany &&
    decision === 'approve' &&
    (action.irreversible || needsPasskey(action) || isChange)
  )
    return new Refused(
      'decide_singly',
      'A call that cannot be undone, needs a passkey or changes a principal is approved by itself.',
    );
  if (isChange && decision === 'edit')
    return new Refused(
      'forbidden',
      'A change to a principal cannot be edited. Reject it, and ask for another.',
    );
  if (assertion && !isAsserted(assertion, person.passkeys, voteChallenge(action, decision, emergency))) {
    return new Refused(
      'passkey_invalid',
      'That assertion is not by a passkey of yours, or not for this vote.',
    );
  }
  if (!assertion && needsPasskey(action)) {
    return new Refused(
      'passkey_required',
      'A vote on this action needs your passkey. Open it in the console.',
    );
  }

  if (ballot.via && (ballot.isUnseen || !action.asks.every(({ chat }) => chat))) {
    return new Refused(
      'chat_not_allowed',
      'A chat takes a vote only while policy allows that, and confirms that the message shows the whole call. Open it in the console.',
    );
  }
  const voter: Voter = {
    id: person.id,
    roles: person.roles,
    standing: person.revision,
    at: toTime(world.now),
    passkey: assertion?.passkey,
    via: ballot.via,
    waitedMs: waitedMs(action, world.now),
    emergency,
  };
  switch (ballot.decision) {
    case 'approve':
      return castApproval(world, withStanding(world, state), voter, ballot);
    case 'reject': {
      const { action: voted, claims } = castAs(state, voter, ballot);
      return revise(world, state, { action: { ...voted, status: 'rejected', code: 'rejected' }, claims });
    }
    case 'edit':
      return castEdit(world, state, voter, ballot);
  }
}

/** Earlier votes count only for what their voters still hold. */
function withStanding(world: World, state: ActionState): ActionState {
  const { action } = state;
  const voters = withStoredSkips(action.asks, state.voters, state.skipped).flatMap(
    (voter) =>
      unlessLapsed(voter, world.accounts.get(accountKey(action.tenant, voter.id)), action, world.now) ?? [],
  );
  return { ...state, voters };
}

/** The approval that this one repeats, unless it is now an emergency or brings back a role that the vote had lost. */
function repeatedBy(voter: Voter, { action, voters }: ActionState): Vote | undefined {
  const counted = voters.find(({ id }) => id === voter.id);
  const cast = action.votes.findLast(({ by }) => by === voter.id);
  if (!counted || !cast || (voter.emergency && !counted.emergency)) return undefined;
  const regained = voter.roles.filter((role) => cast.roles.includes(role) && !counted.roles.includes(role));
  const isRestored =
    voter.emergency === counted.emergency && isReviewer({ ...voter, roles: regained }, action);
  return isRestored ? undefined : cast;
}

function castApproval(
  world: World,
  state: ActionState,
  claimed: Voter,
  { comment, assertion, rememberIn, pins }: Ballot,
): ActionState | Refused {
  const { action } = state;
  const voter = asPinned(claimed, pins, action);
  if (!countsAsPinned(voter, action))
    return new Refused(
      'not_pinned',
      "The reviewers' file does not have you with this role and passkey, so the executor would not count your approval.",
    );
  if (hasConflict(voter, world.accounts.get(accountKey(state.action.tenant, voter.id)), state)) {
    return new Refused(
      'conflict_of_interest',
      'You cannot approve a call that is on your behalf or that you edited.',
    );
  }
  const earlier = repeatedBy(voter, state);
  if (earlier && rememberIn && !earlier.rememberedAs)
    return new Refused('not_rememberable', 'You have already approved this call without remember.');
  if (earlier) return state;
  const declared = voter.emergency ? declare(world, state, voter, comment) : voter;
  if (declared instanceof Refused) return declared;
  if (!voter.emergency && state.voters.length >= spareVotersMax) {
    const fillsSeat = openRoles(state.action.asks, state.voters, voter.waitedMs).some((role) =>
      rolesOn(action, voter).includes(role),
    );
    if (!fillsSeat) return new Refused('no_open_seat', 'Every seat that you could fill is taken.');
  }
  const remembers = rememberIn && rememberVote(world, state, voter, rememberIn);
  if (remembers instanceof Refused) return remembers;
  return approve(world, state, declared, comment || null, { assertion, remembers });
}

function castEdit(
  world: World,
  state: ActionState,
  editor: Voter,
  ballot: Ballot & { decision: 'edit' },
): ActionState | Refused {
  const { tenant, args, context, expiresAt } = state.action;
  if (canonicalJson(ballot.args) === canonicalJson(args)) {
    return new Refused('edit_unchanged', 'The edit changes nothing. Approve the action instead.');
  }
  if (sizeOf({ args: ballot.args, context }) > limits.bodyBytesMax) return callTooLarge;

  const ending = castAs(state, editor, ballot);
  return supersede(
    world,
    state,
    { ...ending, action: { ...ending.action, code: 'edited' } },
    {
      args: ballot.args,
      seen: state.action.facts,
      edit: editBy(editor.id, state.action, ballot.comment || null),
      edited: {
        editor: isOnOwnBehalf(world.accounts.get(accountKey(tenant, editor.id)), state)
          ? null
          : { ...editor, passkey: undefined, waitedMs: undefined },
        deadline: expiresAt ? Date.parse(expiresAt) : world.now,
      },
    },
  );
}

export function editBy(editor: string, { edit, args }: Action, comment: string | null): Edit {
  const earlier = edit?.editors.filter((id) => id !== editor) ?? [];
  return { original: edit?.original ?? args, editors: [...earlier, editor], comment };
}

/** A vote that ends the action. */
function castAs({ action }: ActionState, voter: Voter, { decision, comment, assertion }: Ballot): Revision {
  return {
    action: { votes: votesWith(action, voter, decision, comment || null) },
    claims: { vote: { ...voter, decision }, assertion },
  };
}
