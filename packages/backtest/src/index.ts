export { Backtest } from './backtest.ts';
export type { Cause, Change, Example, Report } from './report.ts';
export { Rehearsal } from './rehearsal.ts';
export { confirmResult } from './marks.ts';
