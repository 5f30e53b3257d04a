import { readFileSync, statSync } from 'node:fs';
import { sha256 } from '@secondkey/protocol';
import { compileTools, type Policy } from './compile.ts';
import { checkFormat } from './format.ts';
import { PolicyError } from './place.ts';
import { parseYaml } from './yaml.ts';

const fileBytesMax = 1024 * 1024;

export function loadPolicy(file: string): Policy {
  return parsePolicy(readPolicyText(file), file);
}

/** Keeps a byte order mark, so that the text's hash is the file's. */
export function readPolicyText(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > fileBytesMax) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new PolicyError(file, null, `cannot read the policy: ${(error as Error).message}`);
  }
}

/** `file` only names the text in errors. */
export function parsePolicy(text: string, file: string): Policy {
  const { value, place } = parseYaml(text, file);
  return { version: sha256(text), text, tools: compileTools(checkFormat(value, place), place) };
}
