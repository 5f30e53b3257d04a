const outages = new WeakSet<object>();

/** Marks a failure as a server's and not the work's, so that the same work may succeed later. */
export function asOutage<Failure>(error: Failure): Failure {
  if (error instanceof Object) outages.add(error);
  return error;
}

/** A setting can be mended, and a wait that was cut short says nothing of the work. */
const passing = ['ConfigError', 'AbortError', 'TimeoutError'];

/** Whether waiting may mend it: it was marked, the operating system reported it, or the same goes for its cause. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return outages.has(error) || 'syscall' in error || passing.includes(error.name) || isOutage(error.cause);
}
