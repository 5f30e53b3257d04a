export { type GroupLimits, groupCommit } from './group-commit.ts';
export { inOrderByKey } from './in-order.ts';
export { Lanes, type Load } from './lanes.ts';
export { asOutage, isOutage } from './outage.ts';
export { backoffMs, pause, persist } from './retry.ts';
