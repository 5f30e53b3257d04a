// When one approval may stand for later calls. `fillSeats` decides whether a use of it fills a seat.
import { keysOf, type Remembrance, type Voter } from '@secondkey/protocol';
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
  { voter, seats, used, max, expiresAt }: Remembrance & { voter: Voter; seats: string[][]; used: number },
  account: Omit<NonNullable<Evidence['account']>, 'at'> | undefined,
  at: number,
): boolean {
  const roles = stillHeld(voter, { account: { ...account, at } })?.roles ?? [];
  return (
    at < Date.parse(expiresAt) &&
    used < (max ?? Infinity) &&
    seats.flat().some((role) => roles.includes(role))
  );
}
