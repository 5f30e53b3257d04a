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

/** `*` stands for any text. Taking each piece at its first place never needs a second try. */
export function matchesPattern(pattern: string, name: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return name === pattern;
  let at = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at + last.length <= name.length;
}

export function coversAgent(pattern: Halt['agent'], agent: string): boolean {
  return pattern === null || matchesPattern(pattern.toLowerCase(), agent.toLowerCase());
}

/** Claims and the verifier both ask here. `tool` is undefined where erasure has hidden it. */
export function isHaltedBy(
  { tenant, tool, agent }: Pick<Halt, 'tenant' | 'tool' | 'agent'>,
  action: { tenant: string; tool: string | undefined; agent: string },
): boolean {
  return (
    tenant === action.tenant &&
    (tool === null || (action.tool !== undefined && matchesPattern(tool, action.tool))) &&
    coversAgent(agent, action.agent)
  );
}
