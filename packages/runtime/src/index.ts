export { ConfigError, type Env, readConfig } from './config.ts';
export { columns, type Database, type Queryable } from './database/database.ts';
export { groupCommit } from './group-commit.ts';
export { type Outbox, outboxInsert, outboxTable } from './outbox.ts';
export { backoffMs, pause, persist } from './retry.ts';
export type { Service, ServiceContext } from './service.ts';
export { setAsideLedger, setAsideTable } from './set-aside.ts';
