// Whether a voter still counts. A vote can lose roles and its passkey after it is cast, and can never gain any.
import {
  type Ask,
  type Assertion,
  canonicalJson,
  isAsserted,
  type Pin,
  type Principal,
  rolesAt,
  type Voter,
  voteChallenge,
} from '@secondkey/protocol';
import { emergencyRoles, escalatedRoles, reviewerRoles } from './seats.ts';

/** What the caller knows of a voter. Each part can only take something away. */
export interface Evidence {
  /** The voter at some moment. Without a `principal`, there is no such person. */
  account?: {
    principal?: Principal;
    at: number;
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
    const { principal, at, lost = [] } = account;
    if (principal?.kind !== 'person' || principal.disabled) return undefined;
    const held = rolesAt(principal, at);
    const lostSince = lost.flatMap(([role, revision]) => (revision > cast.standing ? role : []));
    roles = roles.filter((role) => held.includes(role) && !lostSince.includes(role));
    passkey = principal.passkeys.find((each) => each.id === passkey)?.id;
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
