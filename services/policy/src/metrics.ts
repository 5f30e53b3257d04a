import type { Evaluation } from '@secondkey/protocol';
import { Counter, type Registry } from 'prom-client';

const errorCodes = ['condition_error', 'facts_unavailable'];

/** Gives the function that counts an evaluation, if policy could not do its job in it. */
export function errorCounter(metrics: Registry): (evaluation: Evaluation) => void {
  const errors = new Counter({
    name: 'secondkey_policy_errors_total',
    help: 'Verdicts, rechecks and previews in which a condition failed or facts could not be read',
    labelNames: ['code'],
    registers: [metrics],
  });
  for (const code of errorCodes) errors.inc({ code }, 0);
  return ({ code }) => {
    if (code && errorCodes.includes(code)) errors.inc({ code });
  };
}
