// What a verdict has the approval service look up and remember. A verifier repeats the look-ups.
import { z } from 'zod';
import { Evaluation, EvaluationClaims, HistoryRule } from './evaluation.ts';
import { sha256 } from './hash.ts';
import { canonicalJson } from './json.ts';

export const Tests = Evaluation.pick({ marks: true, marking: true }).extend({
  history: z.array(HistoryRule.pick({ ref: true, test: true })),
});
export type Tests = z.infer<typeof Tests>;

/** The `tests` attribute of the revision that holds a direct verdict. A blocked call needs none, as it never runs. */
export function testsOf({ verdict, history, marks, marking }: Evaluation): string | undefined {
  if (verdict === 'block' || (history.length === 0 && marks.length === 0 && !marking)) return undefined;
  const tests = history.map(({ ref, test }) => ({ ref, test }));
  return canonicalJson({ history: tests, marks, ...(marking && { marking }) });
}

/** A direct verdict's `testsHash`. The salt is the payload's. */
export const hashTests = (salt: string, tests: string) => sha256(salt + tests);

/**
 * A direct verdict's claims. No topic will carry its body, so they bind its tests. It can serve as the recheck where
 * nobody need be asked, and must then be dated before its facts were read.
 */
export function directClaims(salt: string, evaluation: Evaluation): EvaluationClaims {
  const { verdict, rememberable } = evaluation;
  const tests = testsOf(evaluation);
  return {
    ...EvaluationClaims.parse(evaluation),
    ...((verdict === 'allow' || verdict === 'warn' || rememberable) && { fresh: true }),
    ...(tests && { testsHash: hashTests(salt, tests) }),
  };
}
