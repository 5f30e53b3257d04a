import { mapAll } from '@secondkey/config/files';
import { describeObserving } from '@secondkey/console/wording';
import { loadPolicy } from '@secondkey/policy-file';
import { type Observing, showHidden } from '@secondkey/protocol';
import { exitCodes } from '../errors.ts';
import { type Format, print } from '../terminal/text.ts';
import { count, defaultPolicyFile, type Finding, findingLines, findingsOf } from './check.ts';
import { runCase } from './test-case.ts';
import { readCases } from './test-file.ts';

interface Result {
  name: string;
  line: number;
  /** Empty if the case passed. */
  failures: string[];
}

const testsSuffix = /\.test(\.ya?ml)$/i;

export function runTests(given: string | undefined, options: Format & { policy?: string }): void {
  const beside = given && testsSuffix.test(given) ? given.replace(testsSuffix, '$1') : undefined;
  const policy = options.policy ?? beside ?? defaultPolicyFile();
  const file = given ?? policy.replace(/(\.ya?ml)?$/i, (extension) => `.test${extension || '.yaml'}`);
  let cases: Result[] = [];
  let errors: Finding[] = [];
  let observing: Observing | undefined;
  try {
    const [table, loaded] = [readCases(file), loadPolicy(policy)];
    observing = loaded.observing;
    cases = mapAll(table, (each) => ({
      name: each.name,
      line: each.place.line(),
      failures: runCase(loaded, each),
    }));
  } catch (error) {
    errors = findingsOf(error);
  }
  const failed = cases.filter(({ failures }) => failures.length > 0);

  print(options, { ok: errors.length + failed.length === 0, file, policy, cases, errors, observing }, () => [
    ...findingLines('error', errors),
    ...failed.flatMap(({ name, line, failures }) =>
      [`${file}:${line}: failed: ${name}`, ...failures.map((text) => `  ${text}`)].map((text) =>
        showHidden(text),
      ),
    ),
    ...(observing
      ? [`${describeObserving(observing)} The cases are judged as if it were all enforced.`]
      : []),
    errors.length > 0
      ? `${count(errors.length, 'error')}, so nothing was tested`
      : `${policy}: ${cases.length - failed.length} passed, ${failed.length} failed`,
  ]);
  if (errors.length > 0) process.exitCode = exitCodes.unable;
  else if (failed.length > 0) process.exitCode = exitCodes.refused;
}
