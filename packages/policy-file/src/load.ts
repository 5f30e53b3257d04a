import { existsSync, readFileSync, statSync } from 'node:fs';
import { sha256 } from '@secondkey/protocol';
import { compilePolicy } from './compile.ts';
import { checkFormat } from './format.ts';
import { lockFileOf, parseLock } from './lock.ts';
import { PolicyError } from './place.ts';
import type { Policy, PolicySource } from './policy.ts';
import { parseYaml } from './yaml.ts';

const policyMiBMax = 1;
const lockMiBMax = 8;

export function loadPolicy(file: string): Policy {
  const { text, lock } = readPolicySource(file);
  return parsePolicy(text, file, lock);
}

export function readPolicySource(file: string): PolicySource {
  const text = readText(file, 'the policy', policyMiBMax);
  const lockFile = lockFileOf(file);
  return { text, lock: existsSync(lockFile) ? readText(lockFile, 'the lock file', lockMiBMax) : null };
}

/** Keeps a byte order mark, so that the text's hash is the file's. */
export function readText(file: string, what: string, mibMax: number): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > mibMax * 2 ** 20) throw new Error(`it is larger than ${mibMax} MiB`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new PolicyError(file, null, `cannot read ${what}: ${(error as Error).message}`);
  }
}

/** `file` only names the text in errors. */
export function parsePolicy(text: string, file: string, lock: string | null = null): Policy {
  const { value, place } = parseYaml(text, file);
  const written = checkFormat(value, place);
  const rulesComeFirst =
    Object.keys(Object(value)).find((key) => key === 'rules' || key === 'tools') === 'rules';
  const compiled = compilePolicy({ ...written, rulesComeFirst }, parseLock(lock, file), place);
  return { ...compiled, text, lock, version: sha256(lock === null ? text : `${text}\0${lock}`) };
}
