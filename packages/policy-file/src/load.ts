import { existsSync } from 'node:fs';
import { atOnce, parseYamlInSteps, readText, type Steps } from '@secondkey/config/files';
import { sha256 } from '@secondkey/protocol';
import { compilePolicy } from './compile.ts';
import { checkFormat } from './format.ts';
import { lockFileOf, parseLockInSteps } from './lock.ts';
import type { Policy, PolicySource } from './policy.ts';
import { isBound, withinReach } from './schema/dialects.ts';

export const policyMiBMax = 1;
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

/** Generators bound a 64-bit integer by numbers that JSON cannot hold. */
const yamlInSteps = (text: string, file: string) =>
  parseYamlInSteps(text, file, (number, keys) =>
    keys[0] === 'tools' && keys[2] === 'args' && isBound(keys.at(-1) ?? '') ? withinReach(number) : number,
  );

export const parsePolicyYaml = (text: string, file: string) => atOnce(yamlInSteps(text, file));

/** `file` only names the text in errors. */
export const parsePolicy = (text: string, file: string, lock: string | null = null): Policy =>
  atOnce(parsePolicyInSteps(text, file, lock));

export function* parsePolicyInSteps(text: string, file: string, lock: string | null): Steps<Policy> {
  const { value, place } = yield* yamlInSteps(text, file);
  yield;
  const written = checkFormat(value, place);
  yield;
  const rulesComeFirst =
    Object.keys(Object(value)).find((key) => key === 'rules' || key === 'tools') === 'rules';
  const compiled = yield* compilePolicy(
    { ...written, rulesComeFirst },
    yield* parseLockInSteps(lock, file),
    place,
  );
  return { ...compiled, text, lock, version: sha256(lock === null ? text : `${text}\0${lock}`) };
}
