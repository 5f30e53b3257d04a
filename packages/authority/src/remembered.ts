// When one approval may stand for later calls. `fillSeats` decides whether a use of it fills a seat.
import { type Ask, keysOf, type Remembrance, type Voter } from '@secondkey/protocol';
import { rolesOn } from './owners.ts';
import { type Demand, mayRemember, satisfies } from './seats.ts';
import { type Evidence, stillHeld } from './grant.ts';

/** Whether the verdict lets this approval be remembered on these terms. It must satisfy the rule by itself. */
export function isOffered(
  action: string,
  verdict: Demand,
  voter: Voter,
  { key, max, expiresAt }: Remembrance,
  at: number,
): boolean {
  return verdict.asks.some(
    (ask) =>
      keysOf(ask.remember).includes(key) &&
      ask.remember?.max === max &&
      Date.parse(expiresAt) <= at + ask.remember.forMs &&
      mayRemember(ask, voter) &&
      satisfies(action, { ...verdict, asks: [ask] }, [voter]),
  );
}

/** Whether it can be used once more. Its voter must have held a role of the seat ever since: to get one back revives nothing. */
export function isInForce(
  kept: Remembrance & Pick<Ask, 'seats' | 'owner'> & { voter: Voter; used: number },
  account: Omit<NonNullable<Evidence['account']>, 'at'> | undefined,
  at: number,
): boolean {
  const { voter, seats, used, max, expiresAt } = kept;
  const held = stillHeld(voter, { account: { ...account, at } });
  const roles = held ? rolesOn(kept, held) : [];
  return (
    at < Date.parse(expiresAt) &&
    used < (max ?? Infinity) &&
    seats.flat().some((role) => roles.includes(role))
  );
}
