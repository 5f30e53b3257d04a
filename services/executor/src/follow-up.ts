// What becomes of a run after its last attempt: a job is followed, and an unclear outcome is looked up. Pure.
import type { JobState } from '@secondkey/policy-file';
import type { Effect, Job, Run } from './rules.ts';

const firstWaitMs = 250;
const checkWaitMsMax = 60_000;
/** A job may not be listed at once, but one that stays unlisted is lost. */
const missesMax = 6;

/** What one look at a job has found. */
export interface Look {
  state: JobState | 'missing';
  result?: unknown;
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
  running: ['unclear', 'job_too_slow'],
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
  { state, result, waitMs = 0, link = job.link }: Look,
  now: number,
): Run {
  const seen =
    result === undefined ? run : { ...run, answer: { result, truncated: false, source: 'job' as const } };
  const misses = state === 'missing' ? job.misses + 1 : 0;
  const goesOn = (state === 'running' || state === 'missing') && misses < missesMax && now < job.until;
  if (!goesOn) return withEnding(seen, endings[state][0], endings[state][1]);
  const dueMs = Math.min(Math.max(waitMs, waitAfter(job.looks, job.everyMs)), job.until - now);
  return { ...seen, job: { ...job, link, misses, looks: job.looks + 1, waitMs: dueMs } };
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
): { run: Run; waitMs: number } | undefined {
  const { until, looks } = run.checking ?? { until: now + withinMs, looks: 0 };
  if (now >= until) return undefined;
  const waitMs = Math.min(waitAfter(looks + 1, checkWaitMsMax), until - now);
  return { run: { ...run, checking: { until, looks: looks + 1 } }, waitMs };
}
