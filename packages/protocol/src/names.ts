import { z } from 'zod';

/** The id of a deployment, tenant, principal or role. It is safe in a path, a header and a log line. */
export const Name = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.@:+|-]{0,127}$/,
    'use up to 128 letters, digits and _.@:+|-, starting with a letter or digit',
  );

export const ToolName = z.string().regex(/^[\w.:/-]{1,128}$/, 'use up to 128 letters, digits and _.:/-');
export const ActionId = z.string().regex(/^act_[0-9a-f]{32}$/, 'expected act_ and 32 hex digits');
export const Hash = z.string().regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 in lowercase hex');
export const Time = z.iso.datetime();

export const IdempotencyKey = z.string().regex(/^[ -~]{1,255}$/, 'use 1 to 255 printable ASCII characters');

export const JsonObjectSchema = z.record(z.string(), z.unknown(), 'expected a JSON object');

/** Where principals live unless they are given a tenant. Its admins and auditors speak for the deployment. */
export const defaultTenant = 'default';

export const ServiceName = z.enum(['approval', 'policy', 'executor', 'audit', 'notifier']);
export type ServiceName = z.infer<typeof ServiceName>;

/** Each topic's one writer. */
export const topicWriters = {
  proposals: 'agent',
  decisions: 'approval',
  verdicts: 'policy',
  executions: 'executor',
  notices: 'notifier',
} as const;
export type Topic = keyof typeof topicWriters;

export function toTime(epochMs: number): string {
  return new Date(epochMs).toISOString();
}

/** One line that names each field a value got wrong. */
export function explainIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message).slice(0, 300))
    .join('; ')
    .toWellFormed();
}
