export { Backtest } from './backtest.ts';
export type { Cause, Change, Example, Report } from './report.ts';
export {
  type Evidence,
  type PassedOver,
  suggest,
  type Suggestion,
  type Suggestions,
} from './suggest/suggest.ts';
export { Rehearsal } from './rehearsal.ts';
export { confirmResult } from './marks.ts';
