import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import { Counter } from 'prom-client';
import type { Deferral } from './carry-out.ts';
import type { Run } from './rules.ts';

const causes: Record<Deferral, string> = {
  clock_skew: "this executor's clock disagrees with the approval service's",
  policy_differs: "this executor's policy file defines its tool differently from the policy service's",
  grant_expired: "its grant had run out on arrival; if this repeats, check this executor's clock",
};

/** Gives the function that counts a run that was put off, and says why in the log. */
export function deferralReporter({ log, metrics }: ServiceContext): (run: Run, why: Deferral) => void {
  const deferrals = new Counter({
    name: 'secondkey_deferred_runs_total',
    help: 'Times that an approved call was put off because the executor was out of step',
    labelNames: ['code'],
    registers: [metrics],
  });
  const loggers = new Map<string, (error: Error) => void>();
  for (const [code, cause] of Object.entries(causes)) {
    deferrals.inc({ code }, 0);
    loggers.set(code, faultLogger(log, `an approved call waits: ${cause}`));
  }
  return ({ payload, seal }, code) => {
    deferrals.inc({ code });
    loggers.get(code)?.(new Error(`${payload.id} (${payload.tool}) can wait until ${seal.expiresAt}`));
  };
}
