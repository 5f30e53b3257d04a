// What becomes of a run after its last attempt: a job is followed, and a commit or an unclear outcome is looked up. Pure.
import type { JobState } from '@secondkey/policy-file';
import { type Commit, type Effect, interrupted, type Job, type Run, unsent, withAttempt } from './rules.ts';

const firstWaitMs = 250;
const checkWaitMsMax = 60_000;
/** A job may not be listed at once, but one that stays unlisted is lost. */
const missesMax = 6;

/** What one look at a job has found. */
export interface Look {
  /** A job is `missing` if it is not listed, and `refused` if the request for it is turned away. */
  state: JobState | 'missing' | 'refused';
  result?: unknown;
  truncated?: boolean;
  faults?: string[];
  /** The wait that the tool has asked for. */
  waitMs?: number;
  /** Its new address. */
  link?: string;
}

const endings = {
  done: ['yes', null],
  failed: ['no', null],
  broken: ['unclear', 'job_failed'],
  missing: ['unclear', 'job_lost'],
  refused: ['unclear', 'job_refused'],
  running: ['unclear', 'job_too_slow'],
  unreadable: ['unclear', 'job_unreadable'],
} as const;

const waitAfter = (looks: number, msMax: number) => Math.min(firstWaitMs * 2 ** looks, msMax);

function withEnding({ job: _job, ...run }: Run, effect: Effect, error: string | null): Run {
  const last = run.attempts.length - 1;
  return {
    ...run,
    attempts: run.attempts.map((each, index) => (index === last ? { ...each, effect, error } : each)),
  };
}

/** The run has a `job` for as long as there is reason to look again. */
export function withLook(
  run: Run,
  job: Job,
  { state, result, truncated = false, faults = [], waitMs = 0, link = job.link }: Look,
  now: number,
): Run {
  const seen = result === undefined ? run : { ...run, answer: { result, truncated, source: 'job' as const } };
  const misses = state === 'missing' || state === 'refused' ? job.misses + 1 : 0;
  const [effect, error] = endings[state];
  if (effect !== 'unclear' || state === 'broken' || misses >= missesMax)
    return withEnding(seen, effect, error);
  if (now >= job.until) return withEnding(seen, effect, faults.length > 0 ? 'job_condition_error' : error);
  const dueMs = Math.min(Math.max(waitMs, waitAfter(job.looks, job.everyMs)), job.until - now);
  return { ...seen, job: { ...job, link, misses, faults, looks: job.looks + 1, waitMs: dueMs } };
}

/** A transaction's status, or null if its database can no longer tell. */
export type Fate = 'committed' | 'aborted' | 'in progress' | null;

/** The last attempt, as the database says that it ended. Only one that has surely aborted may be made again. */
export function withFate(
  { commit: _commit, ...run }: Run,
  { answer }: Commit,
  fate: Exclude<Fate, 'in progress'>,
): Run {
  const { at = '', error = null } = run.attempts.at(-1) ?? {};
  const exchanges = {
    committed: { ...interrupted, ...answer, error, said: 'yes' },
    aborted: unsent('rolled_back'),
    unknown: { ...interrupted, error: 'commit_unknown' },
  } as const;
  const before = { ...run, attempts: run.attempts.slice(0, -1) };
  return withAttempt(before, Date.parse(at), exchanges[fate ?? 'unknown'], null);
}

/** A check could find the record of a job that has failed, and take it for the effect. */
export const mayCheck = ({ attempts }: Run) => attempts.at(-1)?.error !== endings.broken[1];

/** Tells the agent and the reviewers that the check is of no help, unless the attempt has its own error to tell. */
export function withCheckError(run: Run): Run {
  const last = run.attempts.at(-1);
  return last && last.error === null ? withEnding(run, last.effect, 'check_error') : run;
}

/** The check has found the call's effect. */
export function withFinding(run: Run, found: Pick<Run['answer'], 'result' | 'truncated'>): Run {
  const { result, truncated } = found;
  return {
    ...withEnding(run, 'yes', run.attempts.at(-1)?.error ?? null),
    answer: { result, truncated, source: 'check' },
  };
}

/** The check has not found it, which proves nothing: the request may still be on its way. */
export function withoutFinding(
  run: Run,
  withinMs: number,
  now: number,
  fault?: string,
): { run: Run; waitMs: number } | undefined {
  const { until, looks } = run.checking ?? { until: now + withinMs, looks: 0 };
  if (now >= until) return undefined;
  const waitMs = Math.min(waitAfter(looks + 1, checkWaitMsMax), until - now);
  return { run: { ...run, checking: { until, looks: looks + 1, fault } }, waitMs };
}
