import { z } from 'zod';
import { Name, Time } from './names.ts';

// No name can hold a `*`, so a halt from before patterns means what it meant.
const ToolPattern = z
  .string()
  .regex(/^[\w.:/*-]{1,128}$/, 'use up to 128 letters, digits and _.:/-, and * for any text');
const AgentPattern = z
  .string()
  .regex(/^[\w.@:+|*-]{1,128}$/, 'use up to 128 letters, digits and _.@:+|-, and * for any text');

/** Stops execution in a tenant, or only that of some tools or agents, until it is lifted. */
export const Halt = z.object({
  id: z.string(),
  tenant: Name,
  reason: z.string(),
  tool: ToolPattern.nullable(),
  agent: AgentPattern.nullable(),
  by: Name,
  at: Time,
});
export type Halt = z.infer<typeof Halt>;
