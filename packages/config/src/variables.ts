// Every command loads this file, so it imports nothing that is slow to load.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';

export type Env = Readonly<Record<string, string | undefined>>;

/** Something the operator must put right. The CLI prints its message without a stack. */
export class ConfigError extends Error {
  override name = 'ConfigError';
}

/** A file's text, with any byte order mark. UTF-16 without a mark is valid UTF-8, but full of U+0000. */
export function utf8Text(bytes: Buffer): string {
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new ConfigError(
    "it is not UTF-8 text. Save it again as UTF-8: most editors offer that under Save As, and PowerShell's Out-File takes -Encoding utf8",
  );
}

const ownFileVariable = /^(SECONDKEY_\w+|AWS_(?:ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|REGION))_FILE$/;

/** The value of NAME, or the text of the file that NAME_FILE names. An empty variable counts as unset. */
export function variable(env: Env, name: string): string | undefined {
  const [value, path] = [name, `${name}_FILE`].map(
    (key) => (Object.hasOwn(env, key) && env[key]) || undefined,
  );
  if (!path) return value;
  if (value) throw new ConfigError(`Both ${name} and ${name}_FILE are set. Keep one.`);
  try {
    const text = utf8Text(readFileSync(path)).trim();
    if (text === '') throw new Error('it is empty');
    return text;
  } catch (error) {
    // Without the path, which is the secret itself if the two variables were mixed up.
    const { code, message } = error as NodeJS.ErrnoException;
    throw new ConfigError(`Cannot use the file that ${name}_FILE names: ${code ?? message}.`);
  }
}

/** Puts NAME in the place of NAME_FILE, for our own variables and the AWS credentials alone. */
export function loadFileVariables(env: Record<string, string | undefined>): void {
  for (const key of Object.keys(env)) {
    const [, name] = ownFileVariable.exec(key) ?? [];
    if (!name || !env[key]) continue;
    env[name] = variable(env, name);
    delete env[key];
  }
}
