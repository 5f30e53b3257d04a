import type { Queryable } from '@secondkey/runtime';
import { actionReads } from './actions/actions.sql.ts';
import { emergencyReads } from './emergencies/emergencies.sql.ts';
import { eventReads } from './events/events.sql.ts';
import { erasureReads } from './evidence/erase.sql.ts';
import { haltReads } from './halts/halts.sql.ts';
import { statsReads } from './oversight/stats.sql.ts';
import { peopleReads } from './people/people.sql.ts';
import { policyReads } from './policies/policies.sql.ts';
import { rememberedReads } from './remembered/remembered.sql.ts';

export type Reads = ReturnType<typeof createReads>;

/** Everything that is read outside a commit. */
export const createReads = (db: Queryable) => ({
  ...actionReads(db),
  ...emergencyReads(db),
  ...eventReads(db),
  ...erasureReads(db),
  ...haltReads(db),
  ...peopleReads(db),
  ...policyReads(db),
  ...rememberedReads(db),
  ...statsReads(db),
});
