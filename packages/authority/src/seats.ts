// Whether a set of votes meets a demand. Every other rule about votes comes down to this one.
import {
  type Ask,
  type EvaluationClaims,
  foldPerson,
  keysOf,
  type Payload,
  personTag,
  type Principal,
  type RememberTerms,
  type Seat,
  type Use,
  type Voter,
} from '@secondkey/protocol';
import { isOwner, isOwnersAlone, ownerRole, rolesOn, rolesToStandIn } from './owners.ts';

export type Demand = Pick<EvaluationClaims, 'verdict' | 'asks' | 'barred'>;
type Candidate = Omit<Voter, 'standing' | 'at'>;

/**
 * Do these approvals satisfy this verdict? Sealing, claiming, the executor and the verifier all ask here. Without a
 * time, no remembered approval counts.
 */
export function satisfies(
  action: string,
  demand: Demand,
  voters: readonly Candidate[],
  at = Infinity,
): boolean {
  if (demand.verdict !== 'ask') return demand.verdict !== 'block';
  const eligible = voters.filter(({ id }) => !demand.barred.includes(personTag(action, id)));
  const seats = fillSeats(demand.asks, eligible, at);
  return seats.length > 0 && seats.every((seat) => seat.filledBy !== null);
}

/** An agent may name a person by their subject, email address or user name as well as by the id that a verdict bars. */
export function isOnOwnBehalf(
  account: { principal: Principal; aliases: string[] } | undefined,
  { action }: { action: Pick<Payload, 'context' | 'owner'> },
): boolean {
  // The only seat that an owner can fill is there for their own work.
  if (account && isOwner(account.principal, action)) return false;
  const { context } = action;
  return context.onBehalfOf !== undefined && namesOf(account).includes(foldPerson(context.onBehalfOf));
}

export const namesOf = (account: { principal: Principal; aliases: string[] } | undefined) =>
  [account?.aliases ?? [], account?.principal.login?.subject ?? []].flat().map(foldPerson);

/** Seats as many voters as can be seated. Each voter takes at most one seat in each rule, but for what they skip. */
export function fillSeats(asks: readonly Ask[], voters: readonly Candidate[], at = Infinity): Seat[] {
  return asks.flatMap((ask) => {
    const counted = [...rememberedFor(ask, voters, at), ...voters.filter(({ remembered }) => !remembered)];
    const people = [...new Map(counted.map((voter) => [voter.id, voter])).values()];
    const able = people.filter((person) => isAble(ask, person));
    // Stand-ins come last, so that they get only the seats that people leave empty.
    const seated = match(ask.seats, [
      ...able.map((person) => inPerson(ask, person)),
      ...able.flatMap((person) => standIns(ask, person)),
    ]);
    return ask.seats.map((roles, seat): Seat => {
      const { id = null, skipped } = seated.get(seat) ?? {};
      return { rule: ask.rule, roles, filledBy: id, ...(skipped && { skipped }) };
    });
  });
}

/** A claim to one seat. */
interface Sitter {
  id: string;
  fits(seat: readonly string[]): boolean;
  skipped?: true;
}

const holdsAny = (roles: readonly string[], wanted: readonly string[] = []) =>
  wanted.some((role) => roles.includes(role));

function inPerson(ask: Ask, voter: Candidate): Sitter {
  const { escalate } = ask;
  // Only a vote cast after the escalation gains from it, so time alone never fills a seat.
  const fitsAny =
    escalate !== undefined &&
    !voter.remembered &&
    (voter.waitedMs ?? 0) >= escalate.afterMs &&
    holdsAny(rolesToStandIn(ask, voter), escalate.to);
  const roles = rolesOn(ask, voter);
  return { id: voter.id, fits: (seat) => (fitsAny && !isOwnersAlone(seat)) || holdsAny(roles, seat) };
}

/**
 * An emergency vote has one for each seat that it names, which also fits that seat once policy has opened it to more
 * roles. A vote that names none stands for any.
 */
function standIns(ask: Ask, voter: Candidate): Sitter[] {
  const { rule, seats, emergency } = ask;
  if (!voter.emergency || !holdsAny(rolesToStandIn(ask, voter), emergency?.roles)) return [];
  const named = voter.skips?.filter((skip) => skip.rule === rule).map(({ roles }) => roles);
  return (named ?? seats.map(() => [])).map((roles) => ({
    id: voter.id,
    fits: (seat) => !isOwnersAlone(seat) && roles.every((role) => seat.includes(role)),
    skipped: true,
  }));
}

const isAble = ({ stepUp, chat }: Ask, { passkey, via }: Candidate) => (passkey || !stepUp) && (chat || !via);

/** The remembered votes that stand for a rule's seat: none, unless together they have every key that it needs. */
function rememberedFor(ask: Ask, voters: readonly Candidate[], at: number): Candidate[] {
  const good = voters.filter(
    (voter) =>
      voter.remembered &&
      isWithin(ask.remember, voter.remembered, at) &&
      mayRemember(ask, voter) &&
      isAble(ask, voter),
  );
  const held = new Set(good.map(({ remembered }) => remembered?.key));
  return keysOf(ask.remember).every((key) => held.has(key)) ? good : [];
}

/** Whether this use of an approval is within the terms of the rule that asks, at this time. */
function isWithin(terms: RememberTerms | undefined, use: Use, at: number): boolean {
  return (
    keysOf(terms).includes(use.key) && use.use <= (terms?.max ?? Infinity) && at < Date.parse(use.expiresAt)
  );
}

/** Whether a vote may be remembered for this rule: it takes the rule's one seat, and not by an escalation. */
export function mayRemember(ask: Ask, voter: Pick<Voter, 'id' | 'roles'>): boolean {
  return ask.remember !== undefined && ask.seats.every((seat) => holdsAny(rolesOn(ask, voter), seat));
}

/** The roles with which one more person would fill a seat, perhaps by moving a voter to another. */
export function openRoles(asks: readonly Ask[], voters: readonly Candidate[], waitedMs = 0): string[] {
  const filled = (people: readonly Candidate[]) =>
    fillSeats(asks, people).filter((s) => s.filledBy !== null).length;
  const filledNow = filled(voters);
  const holderOf = (role: string) => (role === ownerRole && asks[0]?.owner) || '';
  return [...new Set([...reviewerRoles(asks), ...escalatedRoles(asks, waitedMs)])].filter(
    (role) =>
      filled([...voters, { id: holderOf(role), roles: [role], passkey: 'any', waitedMs }]) > filledNow,
  );
}

export function escalatedRoles(asks: readonly Ask[], waitedMs: number): string[] {
  return [
    ...new Set(asks.flatMap(({ escalate }) => (escalate && waitedMs >= escalate.afterMs ? escalate.to : []))),
  ];
}

export function reviewerRoles(asks: readonly Ask[]): string[] {
  return [...new Set(asks.flatMap(({ seats }) => seats.flat()))];
}

export function emergencyRoles(asks: readonly Ask[]): string[] {
  return [...new Set(asks.flatMap(({ emergency }) => emergency?.roles ?? []))];
}

// Maximum bipartite matching by augmenting paths. First come, first seated would depend on the order of
// votes: someone with two roles could take the only seat that the next voter fits.
function match(seats: readonly string[][], sitters: readonly Sitter[]): Map<number, Sitter> {
  const seated = new Map<number, Sitter>();
  const seat = (sitter: Sitter, tried: Set<number>): boolean =>
    seats.some((roles, index) => {
      if (tried.has(index) || !sitter.fits(roles)) return false;
      tried.add(index);
      const holder = seated.get(index);
      if (holder && !seat(holder, tried)) return false;
      seated.set(index, sitter);
      return true;
    });
  for (const sitter of sitters) {
    // A stand-in moves nobody if it need not. The debt of a vote without `skips` is checked against this choice.
    const empty = sitter.skipped ? seats.findIndex((roles, at) => !seated.has(at) && sitter.fits(roles)) : -1;
    if (empty === -1) seat(sitter, new Set());
    else seated.set(empty, sitter);
  }
  return seated;
}
