import { z } from 'zod';
import { PublicKey } from './keys.ts';
import { Name, Time, ToolName } from './names.ts';

export const Principal = z.object({
  id: Name,
  tenant: Name,
  kind: z.enum(['agent', 'person']),
  roles: z.array(Name),
  keys: z.array(PublicKey).describe('The keys with which an agent signs proposals for Kafka.'),
  disabled: z.boolean(),
  revision: z.int().positive(),
});
export type Principal = z.infer<typeof Principal>;

/** Stops execution in a tenant, or only that of one tool or agent, until it is lifted. */
export const Halt = z.object({
  id: z.string(),
  tenant: Name,
  reason: z.string(),
  tool: ToolName.nullable(),
  agent: Name.nullable(),
  by: Name,
  at: Time,
});
export type Halt = z.infer<typeof Halt>;
