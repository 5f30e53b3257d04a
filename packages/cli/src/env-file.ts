import { parseEnv } from 'node:util';
import { readText, writePrivate } from '@secondkey/config/text-files';
import { CliError } from './errors.ts';

export const devDir = '.secondkey/dev';

export function readEnvFile(path: string): NodeJS.Dict<string> {
  return parseEnv(readText(path)) as NodeJS.Dict<string>;
}

/** Sets the variables that the environment leaves unset or empty. */
export function loadEnvFile(path: string): void {
  for (const [name, value] of Object.entries(readEnvFile(path))) process.env[name] ||= value;
}

/** Writes a mode-600 file that means the same to a dotenv reader and to a shell. */
export function writeEnvFile(path: string, variables: Readonly<Record<string, string>>): void {
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${quote(name, value)}\n`);
  writePrivate(path, lines.join(''));
}

function quote(name: string, value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value;
  if (!/['\r\n]/.test(value)) return `'${value}'`;
  if (!/["$`\\\r\n]/.test(value)) return `"${value}"`;
  throw new CliError(`${name} has a line break or a mix of quotes that a dotenv file cannot hold.`);
}
