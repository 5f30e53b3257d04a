import { type Demand, demandOf, type GrantObjection, objectionToGrant } from '@secondkey/authority';
import {
  type Action,
  type ActionClaims,
  type Assertion,
  type Attempt,
  evaluationOf,
  type Grant,
  hashPayload,
  isFinal,
  kinds,
  limits,
  openRecheck,
  openStatement,
  type Payload,
  payloadOf,
  type Receipt,
  type RowsMax,
  type RunTerms,
  type Seal,
  sha256,
  stepsOf,
  type Trace,
  type Trust,
  toTime,
} from '@secondkey/protocol';

/** How often a call that never left is tried, if its tool is not idempotent. */
const unsentAttemptsMax = 4;
/** How often a call is sent again with a new token, after a 401. */
const renewalsMax = 2;

/** All that the executor knows of one approval. */
export interface Run {
  payload: Payload;
  payloadHash: string;
  seal: Seal;
  /** What the voters' passkeys signed. */
  assertions?: { by: string; assertion: Assertion }[];
  trace?: Trace | null;
  nonce: string;
  /** The last round of the claim that has been used up. */
  round: number;
  attempts: Tried[];
  toolChanged?: boolean;
  /** How often it has been put off because this executor was out of step with the other services. */
  deferrals?: number;
  /** What the tool last answered. */
  answer: Pick<Receipt, 'result' | 'truncated' | 'source'>;
  /** What the last attempt has started, until it ends. */
  job?: Job;
  /** What the last attempt may have committed, until the database has said. */
  commit?: Commit;
  /** Set once the outcome has been published as unknown, while the tool's check goes on looking. */
  checking?: { until: number; looks: number; fault?: string };
}

export interface Job {
  /** Its address, as the tool gave it. */
  link: string;
  /** The hash of the origin that it was started on. */
  origin: string;
  until: number;
  everyMs: number;
  /** Before the next look. */
  waitMs: number;
  looks: number;
  /** How many looks in a row have not found it. */
  misses: number;
  /** What the last look has logged, so that the next does not log it again. */
  faults?: string[];
}

/** Stored before a transaction is committed. */
export interface Commit {
  transaction: { id: string; server: string };
  /** What the statements gave. */
  answer: Pick<Receipt, 'result' | 'truncated'>;
  /** How often the database has been asked. */
  looks: number;
}

export type Effect = 'yes' | 'no' | 'unclear';

interface Tried extends Attempt {
  effect: Effect;
  answered: boolean;
  /** Until when the call may be sent again, or null if it may not. */
  repeatUntil: number | null;
  notBefore?: number;
}

/** What came of sending a request. */
export interface Exchange extends Pick<Receipt, 'result' | 'truncated'>, Omit<Attempt, 'at'> {
  /** False only if not one byte can have reached the tool. */
  sent: boolean;
  /** What the answer says of the effect, which outranks its HTTP status. */
  said?: Effect;
  /** Whether the answer says that a repeat is of use, which outranks its HTTP status. */
  repeat?: boolean;
  /** The tool has asked not to be called again before this time. */
  notBefore?: number;
  /** It never left, for a cause that is worth waiting out. */
  mayPass?: boolean;
  /** For the log: why an expression about this exchange gave nothing. It quotes no value. */
  fault?: string;
  job?: Job;
  commit?: Commit;
}

export const sealIn = (claims: ActionClaims) => stepsOf(claims).find(({ seal }) => seal)?.seal;

/** Whether a revision starts a run or may leave one behind. None began before the first, and a receipt ends its own. */
export function bearsOnRun(claims: ActionClaims): boolean {
  const { status, revision, receipt } = claims;
  return sealIn(claims) !== undefined || (isFinal(status) && revision > 1 && !receipt);
}

/** The nonce is random and stored with the run, so that no other run can use its grants. */
export function newRun(action: Action, payloadHash: string, seal: Seal, nonce: string, round = 0): Run {
  const signed = action.votes.flatMap(({ by, assertion }) => (assertion ? [{ by, assertion }] : []));
  return {
    payload: payloadOf(action),
    payloadHash,
    seal,
    assertions: signed.length > 0 ? signed : undefined,
    trace: action.trace,
    nonce,
    round,
    attempts: [],
    answer: { result: null, truncated: false },
  };
}

export function unsent(error: string): Exchange {
  return { sent: false, httpStatus: null, error, result: null, truncated: false };
}

/** Stands for an attempt while it is under way, so it is also what a crash leaves behind. */
export const interrupted: Exchange = { ...unsent('interrupted'), sent: true };

/** Busy, or too slow a request: these say nothing about the call itself. */
const notNow = [408, 409, 425, 429];

/** For how long a call may be sent again. The last repeat must still reach the tool while that remembers its key. */
export function repeatWindowMs({ idempotentMs, timeoutMs }: RunTerms): number | null {
  return idempotentMs && idempotentMs - Math.min(timeoutMs, Math.floor(idempotentMs / 4));
}

export function withAttempt(run: Run, at: number, exchange: Exchange, idempotentMs: number | null): Run {
  const { httpStatus, error, result, truncated, notBefore, job, commit } = exchange;
  const effect = effectOf(exchange);
  const answered = httpStatus !== null || exchange.said !== undefined;
  // The tool's memory of the key starts with the first attempt.
  const since = run.attempts[0] ? Date.parse(run.attempts[0].at) : at;
  const windowEnd = Math.min(
    since + (idempotentMs ?? Infinity),
    run.attempts.at(-1)?.repeatUntil ?? Date.parse(run.seal.expiresAt),
  );
  const attempt = {
    at: toTime(at),
    httpStatus,
    error,
    effect,
    answered,
    repeatUntil: mayRepeat(run, exchange, effect, idempotentMs !== null) ? windowEnd : null,
    notBefore,
  };
  return {
    ...run,
    attempts: [...run.attempts, attempt],
    answer: answered ? { result, truncated } : run.answer,
    ...(job && { job }),
    ...(commit && { commit }),
  };
}

function mayRepeat({ attempts }: Run, exchange: Exchange, effect: Effect, isIdempotent: boolean): boolean {
  const { sent, httpStatus, error, repeat, mayPass = false } = exchange;
  // The tool turned it away at the door.
  if (error === 'token_refused') return attempts.filter((each) => each.error === error).length < renewalsMax;
  if (isIdempotent) return repeat ?? (effect === 'unclear' || !sent || notNow.includes(httpStatus ?? 0));
  return !sent && (mayPass || attempts.length + 1 < unsentAttemptsMax);
}

export function effectOf({ sent, httpStatus, said }: Exchange): Effect {
  if (said) return said;
  if (!sent) return 'no';
  if (httpStatus === null) return 'unclear';
  if (httpStatus < 300) return 'yes';
  // A redirect is as often the answer to a write that succeeded.
  return httpStatus >= 400 && httpStatus < 500 ? 'no' : 'unclear';
}

export function maySend({ attempts, checking }: Run, at: number): boolean {
  const last = attempts.at(-1);
  return !last || (!checking && last.repeatUntil !== null && at < last.repeatUntil);
}

export function mayHaveActed({ attempts }: Run): boolean {
  return attempts.some(({ effect }) => effect !== 'no');
}

/** After an unclear attempt only a success settles the outcome: a later refusal may be about the repeat. */
export function receiptFor(run: Run): Receipt {
  const { payloadHash, nonce, attempts, answer } = run;
  const refused = attempts.some(({ answered }) => answered);
  const ending: Pick<Receipt, 'outcome' | 'code'> = attempts.some(({ effect }) => effect === 'yes')
    ? { outcome: 'executed', code: null }
    : mayHaveActed(run)
      ? { outcome: 'unknown', code: 'outcome_unclear' }
      : { outcome: 'failed', code: refused ? 'tool_refused' : 'not_sent' };
  return {
    ...ending,
    ...answer,
    payloadHash,
    claim: sha256(nonce),
    attempts: attempts.map(({ at, httpStatus, error }) => ({ at, httpStatus, error })),
  };
}

/** A grant, and what the recheck in it demands. */
export interface Granted {
  isRead?: boolean;
  grant: Grant;
  demand: Demand;
  rowsMax?: RowsMax;
  policyVersion: string;
  judgedAt: number;
}

/**
 * The grant, if both other services have signed for exactly this call: the approval service for this nonce, and the
 * policy service for this payload, a moment ago. Otherwise, the objection to it.
 */
export function openGrant(
  run: Run,
  jws: string,
  trust: Trust,
): Granted | GrantObjection | 'unsigned' | 'other_call' {
  const { payload, payloadHash, seal, nonce } = run;
  const granted = openStatement(jws, kinds.action, trust);
  const recheck = openRecheck((granted && evaluationOf(granted.claims)) ?? '', trust);
  const grant = granted?.claims.grant;
  if (!grant || !recheck) return 'unsigned';
  const isForThisCall =
    // The run has been through the database since its seal was checked.
    hashPayload(payload) === payloadHash &&
    [granted, recheck].every(
      ({ subject, claims }) => subject === payload.id && claims.payloadHash === payloadHash,
    ) &&
    grant.claim === sha256(nonce);
  if (!isForThisCall) return 'other_call';

  const expiresAt = Date.parse(grant.expiresAt);
  const judgedAt = Date.parse(recheck.time);
  const demand = demandOf(recheck.claims, granted.claims.tripped);
  const objection = objectionToGrant({
    action: payload.id,
    seal,
    recheck: { ...recheck.claims, ...demand, at: judgedAt },
    voters: grant.voters,
    // Dated by its end, so that a long grant cannot stretch an old recheck.
    at: expiresAt - limits.grantMs,
    until: expiresAt - 1,
    isRepeat: mayHaveActed(run),
  });
  const { policyVersion, isRead, rowsMax } = recheck.claims;
  return objection ?? { grant, demand, isRead, rowsMax, policyVersion, judgedAt };
}
