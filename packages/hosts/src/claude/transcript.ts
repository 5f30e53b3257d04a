// Claude Code keeps a file for each session. A sub-agent's lines are in one of their own, or in older versions in the same.
import type { JsonObject } from '@secondkey/protocol';
import { type Entry, objectIn, textIn } from '../transcript.ts';

/** Undefined for a line that is no message of Claude Code's. */
export function readClaude(line: JsonObject): Entry | undefined {
  const message = objectIn(line.message);
  if (!message || (line.type !== 'assistant' && line.type !== 'user')) return undefined;
  // A fork starts with a copy of the session that it came from.
  const [session, cwd] = [textIn(line.requestSessionId ?? line.sessionId), textIn(line.cwd)];
  const subagent = line.isSidechain
    ? (textIn(line.attributionAgent ?? line.agentId) ?? 'sidechain')
    : undefined;
  const calls = [message.content].flat().flatMap((block) => {
    const { type, id, name, input } = objectIn(block) ?? {};
    const [tool, args] = [textIn(name), objectIn(input)];
    return type === 'tool_use' && tool && args ? { use: textIn(id) ?? '', tool, args, subagent } : [];
  });
  return { place: session && cwd ? { session, cwd } : undefined, calls };
}
