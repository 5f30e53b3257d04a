// Which calls a halt stops.
import type { Halt } from '@secondkey/protocol';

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

export function matchesAgent(pattern: Halt['agent'], agent: string): boolean {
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
    matchesAgent(agent, action.agent)
  );
}
