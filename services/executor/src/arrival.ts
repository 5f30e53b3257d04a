import { setTimeout } from 'node:timers/promises';
import { limits } from '@secondkey/protocol';
import type { Run } from './rules.ts';
import type { Store } from './store.ts';

/** A call that takes longer to prepare, as for a token or a session, does not hold up its record meanwhile. */
const unstoredMsMax = 100;

export const behindMs = limits.grantMs / 4;

/** A grant in a record that is this late is claimed again, since a halt may have come while it was on its way. */
export const isLate = (signedAt: string, now: number) => now - Date.parse(signedAt) > behindMs;

/** A run that came with its grant and is not stored yet, so that one commit can store it with its attempt. */
export interface Arrival {
  grant: string;
  /** Settles with the run's first write. False for an id that has been seen before. */
  added: Promise<boolean>;
  /** Stores the run as it came, unless it is stored already. Says whether it was new. */
  add(): Promise<boolean>;
  /** Stores the run as it is now. Says whether this copy holds it. */
  save: Store['save'];
}

export function arrivalOf(store: Pick<Store, 'add' | 'save'>, run: Run, grant: string): Arrival {
  let offer = (_first: Run) => {};
  const first = new Promise<Run>((resolve) => (offer = resolve));
  const added = first.then((stored) => store.add(stored, true));

  function add() {
    offer(run);
    return added;
  }

  async function save(changed: Run) {
    offer(changed);
    return (await added) && ((await first) === changed || store.save(changed));
  }

  void setTimeout(unstoredMsMax).then(() => offer(run));
  return { grant, added, add, save };
}
