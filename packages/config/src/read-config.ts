import { explainIssues } from '@secondkey/protocol';
import type { z } from 'zod';
import { ConfigError, type Env } from './variables.ts';

/** For a Service called NAME, Kubernetes sets NAME_PORT to its address in every pod of the namespace. */
const isServiceLink = (name: string, value: string) =>
  name.endsWith('_PORT') && /^(tcp|udp|sctp):\/\//.test(value);

/** Reads variables against a schema whose keys are their names. An empty one, or a Service link, counts as unset. */
export function readConfig<Config>(schema: z.ZodType<Config>, env: Env): Config {
  const set = Object.fromEntries(
    Object.entries(env).filter(([name, value]) => value && !isServiceLink(name, value)),
  );
  const parsed = schema.safeParse(set, {
    error: (issue) => (issue.input === undefined ? 'not set' : undefined),
  });
  if (!parsed.success) throw new ConfigError(`Bad configuration. ${explainIssues(parsed.error)}`);
  return parsed.data;
}
