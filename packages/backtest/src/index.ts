export { Backtest } from './backtest.ts';
export type { Cause, Change, Example, Report } from './report.ts';
export { Rehearsal, type Rehearsed } from './rehearsal.ts';
