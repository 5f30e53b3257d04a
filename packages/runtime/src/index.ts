export { ClockSkew } from './clocks.ts';
export { columns, type Database, type Queryable, uncompressed } from './database/database.ts';
export { Outbox, outboxInsert, outboxTable } from './outbox.ts';
export { counterIn, readOnScrape } from './readings.ts';
export { parseReviewers, readReviewers, watchReviewers } from './reviewers.ts';
export type { Service, ServiceContext } from './service.ts';
export { setAsideLedger, setAsideTable } from './set-aside.ts';
export { lockFolder } from './database/folder-lock.ts';
export { setupDatabase } from './database/setup.ts';
export { type Host, startHost } from './host.ts';
export { type KeySet, keysReloadMs, readKey, readKeySet } from './identity.ts';
export { Problem } from './http/problem.ts';
export { stopSignal } from './lifecycle.ts';
export { faultLogger } from './log.ts';
export {
  type Journal,
  type JournalEntry,
  openRecovery,
  type Recovering,
  type Recovery,
} from './restore/recovery.ts';
