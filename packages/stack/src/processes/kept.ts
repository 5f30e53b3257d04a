import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { ConfigError } from '@secondkey/config';
import { writePrivate } from '@secondkey/config/text-files';
import { z } from 'zod';

export const Port = z.int().min(1).max(65_535);

/** Hexadecimal, so that it needs no quoting in a URL, a shell or an env file. */
export const newSecret = (): string => randomBytes(20).toString('hex');

/** Settings that are chosen once, such as ports and passwords, and read back at every later start. */
export async function kept<T>(path: string, schema: z.ZodType<T>, choose: () => Promise<T>): Promise<T> {
  if (!existsSync(path)) writePrivate(path, `${JSON.stringify(await choose(), null, 2)}\n`);
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch (cause) {
    const why = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
    throw new ConfigError(`Cannot use ${path}: ${why}`, { cause });
  }
}
