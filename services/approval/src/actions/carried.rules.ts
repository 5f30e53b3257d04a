// A direct verdict has no record. What a verifier and a restore need of its body goes with its revision.
import { Evaluation, Tests, testsOf } from '@secondkey/protocol';
import { z } from 'zod';

const { barred, run, resource, repeats, eraseAfterMs, spotCheck } = Evaluation.shape;

/** What an action's state takes from its verdict, and its snapshot does not show. */
const Terms = z.object({
  barred: barred.default([]),
  run: run.default(null),
  resource: resource.default(null),
  repeats: repeats.default(null),
  eraseAfterMs: eraseAfterMs.default(null),
  spotCheck: spotCheck.default(false),
});
export type Carried = z.infer<typeof Terms> & Tests;

export function attributesOf(evaluation: Evaluation): { tests: string | undefined; terms: string } {
  const { barred, run, resource, repeats, eraseAfterMs, spotCheck, verdict } = evaluation;
  // A blocked call needs no more, and a withheld one must leave no hash of its content.
  const terms =
    verdict === 'block' ? { eraseAfterMs } : { barred, run, resource, repeats, eraseAfterMs, spotCheck };
  const set = Object.entries(terms).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return { tests: testsOf(evaluation), terms: JSON.stringify(Object.fromEntries(set)) };
}

/** Reads them from a body that has been checked against its statement. Undefined if it holds no direct verdict. */
export function carriedIn(body: string): Carried | undefined {
  const { tests, terms } = JSON.parse(body) as Partial<ReturnType<typeof attributesOf>>;
  if (terms === undefined) return undefined;
  const tested = tests === undefined ? { history: [], marks: [] } : Tests.parse(JSON.parse(tests));
  return { ...Terms.parse(JSON.parse(terms)), ...tested };
}
