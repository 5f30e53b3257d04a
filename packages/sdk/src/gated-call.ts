import type { Action, Context, JsonObject } from '@secondkey/protocol';
import {
  type Abortable,
  type Call,
  type Claimed,
  defaultWaitMs,
  isClaimable,
  type ProposeOptions,
  type Report,
  type Secondkey,
  type WaitOptions,
} from './client.ts';
import { NoEffect, SecondkeyError } from './error.ts';
import { type Outcome, outcomeOf, outcomeOfError, refused } from './outcome.ts';
import { whyNotPlain } from './plain-json.ts';
import { countdown, sleep } from './time.ts';

export interface RunDetails extends Abortable {
  /** Send it on as the `Idempotency-Key` of whatever the function calls. */
  approvalId: string;
}

export type Run<Args, Result> = (args: Args, details: RunDetails) => Result | Promise<Result>;

export interface PerformOptions<Args, Result> extends Omit<ProposeOptions, 'nonce'> {
  /** Gets the sealed arguments of a `run: agent` tool. It is not called for a tool that the executor runs. */
  run?: Run<Args, Result>;
}

export type Acquired = Outcome & ({ granted: true; action: Action } | { granted: false });

export const verdictWaitMs = 15_000;
/** Begins the note that is stored in place of a result. */
export const unstored = 'The result could not be stored';
const claimAgainMs = 500;
const claimWaitCodes = ['halted', 'resource_busy', 'limit_full', 'recheck_unavailable'];

/** Proposes, and waits only for policy. Runs nothing. A framework should pause if the status is `pending`. */
export function check(
  client: Secondkey,
  call: Call,
  options: Omit<ProposeOptions, 'until' | 'nonce'>,
): Promise<Outcome> {
  const { waitMs = verdictWaitMs } = options;
  return client
    .propose(call, { ...options, waitMs, until: 'pending', nonce: undefined })
    .then(outcomeOf, outcomeOfError);
}

/**
 * Proposes, waits and claims, for a host that runs the tool itself. If `granted`, run `action.args` at once
 * and report with the same nonce.
 */
export async function acquire(
  client: Secondkey,
  call: Call,
  options: ProposeOptions & { nonce: string },
): Promise<Acquired> {
  const { nonce, waitMs = defaultWaitMs, until, signal } = options;
  const attempt = { nonce, askedAt: performance.now(), timeLeft: countdown(waitMs), until, signal };
  return claimWhenSettled(client, client.propose(call, { ...options, waitMs }), attempt);
}

interface Attempt extends Omit<WaitOptions, 'waitMs'> {
  nonce: string;
  /** When the action was proposed with this nonce, by `performance.now()`. */
  askedAt: number;
  timeLeft: () => number;
}

/** The rest of `acquire`, for a call that has been proposed. */
export async function claimWhenSettled(
  client: Secondkey,
  settled: Action | Claimed | Promise<Action | Claimed>,
  attempt: Attempt,
): Promise<Acquired> {
  try {
    const action = await settled;
    if ('grant' in action) return await useGrant(client, action, attempt);
    return isClaimable(action) ? await claim(client, action, attempt) : notGranted(action);
  } catch (error) {
    return { ...outcomeOfError(error), granted: false };
  }
}

const notGranted = (action: Action): Acquired => ({ ...outcomeOf(action), granted: false });

async function useGrant(
  client: Secondkey,
  { grant, ...action }: Claimed,
  { nonce, askedAt }: Attempt,
): Promise<Acquired> {
  if (action.status !== 'executing') return notGranted(action);
  // Lengths of time are compared, so this machine's clock need not agree with the gate's.
  const grantMs = Date.parse(grant.expiresAt) - Date.parse(action.updatedAt);
  if (performance.now() - askedAt < grantMs) return { ...outcomeOf(action), action, granted: true };
  const late = { nonce, outcome: 'failed', result: 'The permission to start came too late.' } as const;
  return notGranted(await client.report(action.id, late));
}

async function claim(client: Secondkey, approved: Action, attempt: Attempt): Promise<Acquired> {
  const { id } = approved;
  const { nonce, timeLeft, until, signal } = attempt;
  const askedAt = performance.now();
  const answer = await client.claim(id, nonce, { signal }).catch((error: unknown) => {
    if (error instanceof SecondkeyError && (error.status === 409 || claimWaitCodes.includes(error.code)))
      return error;
    throw error;
  });

  if (!(answer instanceof SecondkeyError)) return useGrant(client, answer, { ...attempt, askedAt });
  if (answer.status === 409) {
    // Another claimant has won, or the recheck has ended the action, perhaps to ask again in a new one.
    const latest = await client.wait(id, { waitMs: timeLeft(), until, signal });
    return latest.id !== id && isClaimable(latest) ? claim(client, latest, attempt) : notGranted(latest);
  }
  if (timeLeft() <= claimAgainMs) {
    const message = `The call is approved, but could not start (${answer.code}) and has not run. Do not propose it again.`;
    return { ...notGranted(approved), message };
  }
  await sleep(claimAgainMs, signal);
  return claim(client, approved, attempt);
}

/**
 * Takes a call all the way: propose, wait, and for a `run: agent` tool claim, run and report. However often
 * and wherever it is called with one key, the tool runs at most once. Rejects only when the signal aborts.
 */
export async function perform<Result = unknown, Args extends object = JsonObject>(
  client: Secondkey,
  typedCall: Call<Args>,
  { run, ...options }: PerformOptions<Args, Result>,
): Promise<Outcome<Result>> {
  const call = typedCall as Call;
  if (!run) {
    const { waitMs = defaultWaitMs } = options;
    return client.propose(call, { ...options, waitMs }).then(outcomeOf<Result>, outcomeOfError);
  }
  const unfit = whyNotPlain(call.args);
  if (unfit) return refused(unfit);
  // Never stored: a process that dies with it leaves `unknown`, which is the truth.
  const nonce = crypto.randomUUID();
  const { granted, ...outcome } = await acquire(client, call, { ...options, nonce });
  const { action } = outcome;
  if (!granted || !action) return outcome as Outcome<Result>;

  let report: Report;
  try {
    const result = await run(structuredClone(action.args) as Args, {
      approvalId: action.id,
      signal: options.signal,
    });
    report = { nonce, outcome: 'executed', result };
  } catch (error) {
    const result = { error: error instanceof Error ? error.message : String(error) };
    report = { nonce, outcome: error instanceof NoEffect ? 'failed' : 'unknown', result };
  }
  return (await settle(client, action, report)) as Outcome<Result>;
}

/** Reports what came of a granted call. The call has happened, so its outcome is given even if the gate is gone. */
export async function settle(client: Secondkey, action: Action, report: Report): Promise<Outcome> {
  const result = report.result ?? null;
  try {
    const reported = await client.report(action.id, report).catch((error: unknown) => {
      if (!(error instanceof SecondkeyError && ['invalid_json', 'too_large'].includes(error.code)))
        throw error;
      return client.report(action.id, {
        ...report,
        result: `${unstored}: ${error.code}.`,
      });
    });
    return { ...outcomeOf(reported), result };
  } catch (error) {
    if (!(error instanceof SecondkeyError)) throw error;
    const what = { executed: 'ran', failed: 'took no effect', unknown: 'may have taken effect' }[
      report.outcome
    ];
    const edited = action.edit ? ` with a reviewer's arguments, ${JSON.stringify(action.args)}` : '';
    const message = `The call ${what}${edited}, but the approval gate could not be told. Do not repeat it.`;
    return { status: report.outcome, message, result, action };
  }
}

export interface GateOptions extends Omit<WaitOptions, 'signal'> {
  context?: Context;
}

/** Puts any function behind the gate. Each call needs a `key` that is the same when that call is retried. */
export function gate<Args extends object, Result>(
  client: Secondkey,
  tool: string,
  run: Run<Args, Result>,
  defaults: GateOptions = {},
): (args: Args, options: ProposeOptions & GateOptions) => Promise<Outcome<Result>> {
  return (args, options) => {
    const context = { ...defaults.context, ...options.context };
    return perform(client, { tool, args, context }, { ...defaults, ...options, run });
  };
}
