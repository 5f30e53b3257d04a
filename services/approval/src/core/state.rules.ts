import { markKeys, type Settled } from '@secondkey/authority';
import type {
  Action,
  EmergencyReview,
  Evaluation,
  Marking,
  Observing,
  Principal,
  Refusal,
  Remembrance,
  RunTerms,
  Seal,
  Voter,
} from '@secondkey/protocol';

/** An action, and what the service must remember about it that is no part of its snapshot. */
export interface ActionState {
  action: Action;
  /** Places in the service's one order of changes: where the action began, and where it last changed. */
  created: number;
  changed: number;
  /** From the verdict. */
  barred: string[];
  run: RunTerms | null;
  resource: string | null;
  wantsSpotCheck: boolean;
  /** The `firstSeen` keys, under the name that stored rows have. */
  marks: string[];
  /** Set if it leaves marks on its run. */
  marking?: Marking;
  repeats: Evaluation['repeats'];
  eraseAfterMs: number | null;
  history: Settled;
  /** How long the action had been pending when it last escalated. */
  escalatedMs: number;
  /** Everyone who has approved. */
  voters: Voter[];
  /** The reviews of its emergency approvals. They are here so that they are found and erased with it. */
  emergencyReviews?: EmergencyReview[];
  /** Stored only by the second release: the rule of each seat that an emergency vote skipped. */
  skipped?: string[];
  /** For an action that an edit made: its editor, if they could vote, and the deadline that it may not outlast. */
  edited: { editor: Voter | null; deadline: number } | null;
  /** How often a claim has asked again about this call, in the actions before this one. */
  rounds?: number;
  /** The policy version, later than its verdict's, that has left it pending or has asked for it. */
  standsUnder?: string;
  seal: Seal | null;
  claim: { nonceHash: string; since: number; round: number } | null;
  /** The last fault that made a claim wait, to be told if the action expires. */
  heldUpBy?: string;
  /** Whether the MCP gateway has given its client the outcome. */
  isDelivered?: true;
  /** The statement of the claim's latest round, or empty. */
  grant: string;
  /** The receipts taken so far, so that a repeat is known. */
  receipts: string[];
}

export interface Account {
  principal: Principal;
  tokenHash: string;
  /** Moves on when the person's sessions must end. */
  epoch: number;
  /** From the identity provider: the person's other names, folded, and when it last gave their roles. */
  aliases: string[];
  rolesAt: number;
  /** The revision in which each role was last taken away, or the person disabled. */
  lost?: [role: string, revision: number][];
  /** The admins of its tenant who have been handed a token or a sign-in link for it. */
  holders?: string[];
  /** The key of the login that the provider moved to another tenant, which may come back until another is linked. */
  movedLogin?: string | undefined;
  /** The last sign-in link that a second admin approved. */
  link?: { hash: string; until: number };
}

/** Something that only one action may run on at a time. */
export interface Resource {
  key: string;
  holder: string | null;
  /** The place in the order of changes at which it was last let go. Facts read before then are stale. */
  freed: number;
}

/** Ids that differ only in case name one principal, so that nobody can pass for a colleague. */
export function accountKey(tenant: string, id: string): string {
  return `${tenant}/${id.toLowerCase()}`;
}

export const ownerKeys = ({ tenant, owner }: Pick<Principal, 'tenant' | 'owner'>) =>
  owner ? [accountKey(tenant, owner)] : [];

export function isAdmin({ kind, roles }: Principal): boolean {
  return kind === 'person' && roles.includes('admin');
}

/** One principal's ration. */
export interface RefusedVotes {
  /** When the next record may be written. It trails the clock by up to a burst. */
  nextAt: number;
  /** The latest refusal that has no record yet, and how many it stands for. */
  held: { tenant: string; subject: string; refusal: Refusal; count: number } | null;
}

export interface Kept extends Remembrance {
  rule: string;
  ruleHash: string;
  seats: string[][];
  agent: string;
  owner?: string;
  action: string;
  voter: Voter;
  used: number;
}

/** The approvals that share a key. One that is used up stays until it expires, as its last calls are still claimed. */
export interface Memory {
  approvals: Kept[];
  until: number;
}

/** The latest policy that this service has heard of. */
export interface RulesInForce {
  /** Earlier releases stored none. */
  version?: string;
  observing?: Observing;
  /** Of its rules with `remember`. */
  hashes: string[];
  since: number;
}

export const judgedUnder = ({ standsUnder, action }: ActionState) => standsUnder ?? action.policyVersion;

/** An agent's backlog is the number of its actions that wait for policy or for people. */
export const backlogKey = ({ tenant, agent }: Pick<Action, 'tenant' | 'agent'>) => `${tenant}/${agent}`;

export const isInBacklog = ({ status, revision }: Action) =>
  revision > 0 && (status === 'proposed' || status === 'pending');

/** The rows that come with an action, by `<kind>/<key>`. */
export function needsOf({ action, resource, history, voters, edited, marking }: ActionState): string[] {
  const keys = history.shares.map(({ key }) => `allowances/${key}`);
  if (resource) keys.push(`resources/${resource}`);
  if (marking) keys.push(...markKeys(marking.scope).map((key) => `marks/${key}`));
  if (!isInBacklog(action)) return keys;
  // A vote reads the agent and its owner, and may share its commit with the verdict that makes the call pending.
  const people = [
    voters,
    edited?.editor ?? [],
    { id: action.agent },
    action.owner ? { id: action.owner } : [],
  ]
    .flat()
    .map(({ id }) => `accounts/${accountKey(action.tenant, id)}`);
  return [...keys, ...people, `backlogs/${backlogKey(action)}`];
}
