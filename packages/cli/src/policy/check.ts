import { FileError } from '@secondkey/config/files';
import { describeObserving } from '@secondkey/console/wording';
import { parsePolicy, readPolicySource, warningsOf } from '@secondkey/policy-file';
import type { Observing } from '@secondkey/protocol';
import { exitCodes } from '../errors.ts';
import { type Format, print } from '../terminal/text.ts';

export interface Finding {
  file: string;
  line: number | null;
  message: string;
}

export const defaultPolicyFile = () => process.env.SECONDKEY_POLICY || 'secondkey.yaml';

export const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

const toFinding = ({ file, line, problem }: FileError): Finding => ({ file, line, message: problem });

/** Every fault that was found with `error`. Anything but a fault in a file is thrown again. */
export function findingsOf(error: unknown): Finding[] {
  if (!(error instanceof FileError)) throw error;
  return [error, ...error.others].map(toFinding);
}

/** As compilers write them, so that editors and CI can link to the line. */
export const findingLines = (label: string, findings: readonly Finding[]) =>
  findings.map(
    ({ file, line, message }) => `${file}${line === null ? '' : `:${line}`}: ${label}: ${message}`,
  );

export function runCheck(given: string | undefined, format: Format): void {
  const file = given ?? defaultPolicyFile();
  let errors: Finding[] = [];
  let warnings: Finding[] = [];
  let observing: Observing | undefined;
  let exitCode: number = exitCodes.unable;
  try {
    const { text, lock } = readPolicySource(file);
    exitCode = exitCodes.refused;
    const policy = parsePolicy(text, file, lock);
    observing = policy.observing;
    warnings = warningsOf(policy, file).map(toFinding);
    exitCode = 0;
  } catch (error) {
    errors = findingsOf(error);
  }
  print(format, { ok: exitCode === 0, errors, warnings, observing }, () => [
    ...findingLines('error', errors),
    ...findingLines('warning', warnings),
    ...(observing ? [describeObserving(observing)] : []),
    `${file}: ${count(errors.length, 'error')}, ${count(warnings.length, 'warning')}`,
  ]);
  process.exitCode = exitCode;
}
