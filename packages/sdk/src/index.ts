export type { Action, Context, Principal, Remembered, Status, ToolInfo, Trace } from '@secondkey/protocol';
export {
  type Ballot,
  type Call,
  type Claimed,
  type ListFilter,
  type ProposeOptions,
  type Report,
  Secondkey,
  type Voted,
  type WaitOptions,
} from './client.ts';
export { NoEffect, SecondkeyError } from './error.ts';
export type { ActionEvent, EventOptions } from './events.ts';
export {
  type Acquired,
  acquire,
  check,
  type GateOptions,
  gate,
  type PerformOptions,
  perform,
  type RunDetails,
  settle,
} from './gated-call.ts';
export { callKey } from './key.ts';
export { forModel, type Outcome } from './outcome.ts';
export type { ClientOptions } from './transport.ts';
