// Whether a sealed call may start now. The approval service asks before it grants, the executor before it sends, and the
// verifier of every grant in the log. Each has first checked that its evidence is signed, and is about this one payload.
import {
  type Ask,
  type Assertion,
  canonicalJson,
  defaultRuleId,
  type Evaluation,
  type EvaluationClaims,
  type Halt,
  isAsserted,
  limits,
  type Pin,
  type Principal,
  rolesAt,
  type Seal,
  Verdict,
  type Voter,
  voteChallenge,
} from '@secondkey/protocol';
import { observedAfter } from './observed.ts';
import { isOwner, ownerRole } from './owners.ts';
import { type Demand, emergencyRoles, escalatedRoles, reviewerRoles, satisfies } from './seats.ts';

export interface GrantEvidence {
  action: string;
  seal: Pick<Seal, 'toolHash' | 'factsHash' | 'voters' | 'expiresAt'>;
  /** What the first verdict demanded. The executor never sees it. */
  verdict?: Demand;
  /** What policy demands now. `repeat` says that it judged facts which the approval service supplied. */
  recheck: Demand & Pick<EvaluationClaims, 'toolHash' | 'standsFor'> & { at: number; repeat?: boolean };
  /** The sealed voters, as they stand now. */
  voters: readonly Voter[];
  /** When it is granted, and the last moment to which the seal and the votes must hold, if that is later. */
  at: number;
  until?: number;
  /** Whether it is for another attempt at a call that may have been made. */
  isRepeat: boolean;
  /** Only the approval service knows these. An agent is disabled while its owner is. */
  isAgentDisabled?: boolean;
  hasOwnerChanged?: boolean;
}

export type GrantObjection =
  | 'seal_expired'
  | 'recheck_stale'
  | 'policy_blocks'
  | 'tool_changed'
  | 'facts_supplied'
  | 'agent_disabled'
  | 'owner_changed'
  | 'voter_not_sealed'
  | 'verdict_unmet'
  | 'facts_moved'
  | 'recheck_unmet';

/** The first rule that the grant would break, if any. */
export function objectionToGrant(evidence: GrantEvidence): GrantObjection | undefined {
  const { action, seal, verdict, recheck, voters, at, until = at } = evidence;
  if (until >= Date.parse(seal.expiresAt)) return 'seal_expired';
  if (at - recheck.at > limits.recheckAgeMsMax) return 'recheck_stale';
  if (recheck.verdict === 'block') return 'policy_blocks';
  if (recheck.toolHash !== seal.toolHash) return 'tool_changed';
  // Otherwise the approval service could choose the facts that a call is judged by.
  if (recheck.repeat && !evidence.isRepeat) return 'facts_supplied';
  if (evidence.isAgentDisabled) return 'agent_disabled';
  if (evidence.hasOwnerChanged) return 'owner_changed';
  if (!voters.every((voter) => seal.voters.some((sealed) => isNarrowing(voter, sealed))))
    return 'voter_not_sealed';
  if (verdict && !satisfies(action, verdict, voters, until)) return 'verdict_unmet';
  if (haveFactsMoved(evidence)) return 'facts_moved';
  if (!satisfies(action, recheck, voters, until)) return 'recheck_unmet';
  return undefined;
}

/** Whether a person approved this very call, and so saw its facts. */
export const isReviewed = ({ voters }: Pick<Seal, 'voters'>) => voters.some(({ remembered }) => !remembered);

/** An attempt may itself have moved them. What an earlier release signed names no reading. */
function haveFactsMoved({ seal, recheck: { standsFor, repeat } }: GrantEvidence): boolean {
  return isReviewed(seal) && !repeat && Boolean(seal.factsHash && standsFor && standsFor !== seal.factsHash);
}

// Standing. A vote can lose roles and its passkey after it is cast, and can never gain any.

/** What the caller knows of a voter. Each part can only take something away. */
export interface Evidence {
  /** The voter at some moment. Without a `principal`, there is no such person. */
  account?: {
    principal?: Principal;
    at: number;
    /** If one of these wants step-up, a vote goes with its passkey. */
    asks?: readonly Ask[];
    /** The revision in which each role was last taken away. */
    lost?: readonly (readonly [role: string, revision: number])[];
  };
  /** The reviewers' file, which vouches for the roles that the step-up rules among `asks` want. */
  pinned?: {
    pins: readonly Pin[];
    tenant: string;
    asks: readonly Ask[];
    /** With these, a pinned passkey must have signed for this very call. Without, the vote need only name one. */
    signed?: {
      action: { id: string; payloadHash: string };
      assertions: readonly { by: string; assertion: Assertion }[];
    };
  };
}

type Held = Pick<Voter, 'id' | 'roles' | 'standing' | 'passkey' | 'emergency'>;

/** The vote, narrowed to what its voter still holds. Undefined if they are no longer a person who may vote. */
export function stillHeld<Vote extends Held>(cast: Vote, { account, pinned }: Evidence): Vote | undefined {
  let { id, roles, passkey } = cast;
  if (account) {
    const { principal, at, asks = [], lost = [] } = account;
    if (principal?.kind !== 'person' || principal.disabled) return undefined;
    const held = rolesAt(principal, at);
    const lostSince = lost.flatMap(([role, revision]) => (revision > cast.standing ? role : []));
    // An owner's seat takes no role, so it is lost only by being disabled, which ends the whole vote.
    if (lostSince.includes(ownerRole)) return undefined;
    roles = roles.filter((role) => held.includes(role) && !lostSince.includes(role));
    passkey = principal.passkeys.find((each) => each.id === passkey)?.id;
    if (cast.passkey && !passkey && asks.some(({ stepUp }) => stepUp)) return undefined;
  }
  if (pinned) {
    const pin = provenPin({ ...cast, passkey }, pinned);
    const strict = pinned.asks.filter(({ stepUp }) => stepUp);
    const checked = [
      ...reviewerRoles(strict),
      ...emergencyRoles(strict),
      ...escalatedRoles(strict, Infinity),
    ];
    roles = roles.filter((role) => !checked.includes(role) || pin?.roles.includes(role));
    // An owner's seat takes no role, so there the file vouches for the passkey alone.
    if (!pin && strict.some((ask) => isOwner(cast, ask))) passkey = undefined;
    // The file's spelling of the id, so that one person cannot take two seats under two.
    if (pin && pinned.signed) id = pin.id;
  }
  return { ...cast, id, roles, passkey };
}

function provenPin(voter: Held, { pins, tenant, signed }: NonNullable<Evidence['pinned']>): Pin | undefined {
  const pin = pinOf(pins, { tenant, id: voter.id });
  if (!pin) return undefined;
  if (!signed) return pin.passkeys.some(({ id }) => id === voter.passkey) ? pin : undefined;
  const challenge = voteChallenge(signed.action, 'approve', voter.emergency);
  const own = signed.assertions.filter(({ by }) => by === voter.id);
  return own.some(({ assertion }) => isAsserted(assertion, pin.passkeys, challenge)) ? pin : undefined;
}

export function pinOf(pins: readonly Pin[], person: { tenant: string; id: string }): Pin | undefined {
  return pins.find(
    ({ tenant, id }) => tenant === person.tenant && id.toLowerCase() === person.id.toLowerCase(),
  );
}

/** Whether `later` is the vote `cast` with nothing added. A seal narrows the votes, and a grant narrows the seal. */
export function isNarrowing(later: Voter, cast: Voter): boolean {
  const fixed = ({ id, at, via, waitedMs, remembered, emergency }: Voter) =>
    canonicalJson({ id, at, via, waitedMs, remembered, emergency });
  return (
    fixed(later) === fixed(cast) &&
    later.roles.every((role) => cast.roles.includes(role)) &&
    (later.passkey === undefined || later.passkey === cast.passkey) &&
    (cast.skips === undefined || canonicalJson(later.skips ?? null) === canonicalJson(cast.skips))
  );
}

// What a verdict demands once some of its rules about history have tripped.

/** Whether a rule's review can stand in for the default one. One that can be remembered cannot. */
export const standsInFor = (
  rule: Pick<Ask, 'seats'> & { remember?: unknown },
  byDefault: Pick<Ask, 'seats'>,
) => !rule.remember && JSON.stringify(rule.seats) === JSON.stringify(byDefault.seats);

/** What a signed evaluation demands once these of its history rules have tripped. */
export function demandOf(
  { verdict: own, asks, barred, history }: Demand & Pick<EvaluationClaims, 'history'>,
  tripped: readonly string[] = [],
): Demand {
  const hit = history.filter(({ ref }) => tripped.includes(ref));
  const verdict =
    Verdict.options.findLast((each) => each === own || hit.some((rule) => rule.verdict === each)) ?? own;
  const added = hit.flatMap(({ ask }) => ask ?? []);
  // History adds reviewers and never takes the default ones away.
  const kept = asks.filter(
    (ask) => ask.rule !== defaultRuleId || !added.some((other) => standsInFor(other, ask)),
  );
  return { verdict, barred, asks: verdict === 'ask' ? [...kept, ...added] : [] };
}

/** The evaluation as it would have been had the tripped rules simply matched. */
export function applyHistory(evaluation: Evaluation, tripped: readonly string[]): Evaluation {
  const observed = observedAfter(evaluation, tripped);
  const hit = evaluation.history.filter((rule) => tripped.includes(rule.ref) && !rule.observed);
  if (hit.length === 0) return observed ? { ...evaluation, observed } : evaluation;
  const { verdict, asks } = demandOf(evaluation, tripped);
  const deciding = hit.filter((rule) => rule.verdict === verdict);
  const standing = evaluation.rules.some((rule) => rule.verdict === verdict);
  const [first] = deciding.filter(({ precedes }) => precedes || !standing);
  const times = [evaluation.asks.some((ask) => asks.includes(ask)) ? evaluation : [], deciding]
    .flat()
    .flatMap(({ expiresInMs }) => expiresInMs ?? []);
  return {
    ...evaluation,
    verdict,
    asks,
    observed,
    reason: first?.reason ?? evaluation.reason,
    rules: [...evaluation.rules, ...hit.map(({ id, verdict, reason }) => ({ id, verdict, reason }))],
    expiresInMs: verdict === 'ask' ? Math.min(...times) : null,
    spotCheck: verdict === 'warn',
    ...(verdict === 'block' && { code: 'policy_rule', run: null }),
  };
}

// Which calls a halt stops.

/** `*` stands for any text. Taking each piece at its first place never needs a second try. */
export function matchesPattern(pattern: string, name: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return name === pattern;
  let at = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at + last.length <= name.length;
}

export function matchesAgent(pattern: Halt['agent'], agent: string): boolean {
  return pattern === null || matchesPattern(pattern.toLowerCase(), agent.toLowerCase());
}

/** Claims and the verifier both ask here. `tool` is undefined where erasure has hidden it. */
export function isHaltedBy(
  { tenant, tool, agent }: Pick<Halt, 'tenant' | 'tool' | 'agent'>,
  action: { tenant: string; tool: string | undefined; agent: string },
): boolean {
  return (
    tenant === action.tenant &&
    (tool === null || (action.tool !== undefined && matchesPattern(tool, action.tool))) &&
    matchesAgent(agent, action.agent)
  );
}
