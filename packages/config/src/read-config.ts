import { explainIssues } from '@secondkey/protocol';
import type { z } from 'zod';
import { ConfigError, type Env } from './variables.ts';

/** Reads variables against a schema whose keys are their names. An empty variable counts as unset. */
export function readConfig<Config>(schema: z.ZodType<Config>, env: Env): Config {
  const set = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  const parsed = schema.safeParse(set, {
    error: (issue) => (issue.input === undefined ? 'not set' : undefined),
  });
  if (!parsed.success) throw new ConfigError(`Bad configuration. ${explainIssues(parsed.error)}`);
  return parsed.data;
}
