import { destination, type Logger, pino } from 'pino';

/** Drivers hang rows, parameters and URLs on their errors. Those may hold arguments or secrets. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack, cause, code } = error as NodeJS.ErrnoException;
  return { type: name, message, code, stack, cause: cause === undefined ? undefined : describeError(cause) };
}

export function createLog(level: string): Logger {
  return pino({ level, serializers: { err: describeError } }, destination({ fd: 2, sync: true }));
}

/** Logs a fault that is being retried, at most once in a while, so that an outage does not flood the log. */
export function faultLogger(log: Logger, message: string): (err: unknown) => void {
  const quietMs = 5000;
  let loggedAt = -Infinity;
  return (err) => {
    if (performance.now() - loggedAt < quietMs) return;
    loggedAt = performance.now();
    log.warn({ err }, message);
  };
}
