import { limits, type Statement } from '@secondkey/protocol';

/** When the approval service made a change. The first release gave a position only to revisions of actions. */
export interface Moment {
  seq: number;
  at: number;
  position?: number;
}

export const momentOf = (seq: number, { time, claims }: Statement<{ position?: number }>): Moment => ({
  seq,
  at: Date.parse(time),
  position: claims.position,
});

/**
 * Whether one surely came before the other. Clocks differ a little, and a restore can take positions back, so the
 * position decides only between moments that are close in time.
 */
export function isBefore(one: Moment, other: Moment): boolean {
  if (Math.abs(one.at - other.at) > limits.clockSkewMsMax) return one.at < other.at;
  return (one.position ?? Infinity) < (other.position ?? -Infinity);
}
