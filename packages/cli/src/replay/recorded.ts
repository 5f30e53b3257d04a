import type { JsonObject } from '@secondkey/protocol';

/** A tool call of a past session, as its host would have given it to the hook. */
export interface Recorded {
  host: 'claude' | 'codex';
  session: string;
  /** The host's id for the call. */
  use: string;
  tool: string;
  args: JsonObject;
  workspace: string;
  cwd: string;
  subagent?: string;
  /** Whether the model asked to run it outside the sandbox, where `args` do not say so. */
  leavesSandbox?: boolean;
  at: number;
  file: string;
  line: number;
}

export interface Recording {
  /** In the order in which they were made. */
  calls: Recorded[];
  /** What could not be read. It quotes nothing. */
  skipped: { file: string; line?: number; cause: string }[];
}

/** What one line of a transcript says. */
export interface Entry {
  /** Its session, and where that then was. */
  place?: { session: string; cwd: string };
  calls?: (Pick<Recorded, 'use' | 'tool' | 'args' | 'subagent' | 'leavesSandbox'> & { workdir?: string })[];
}

export const objectIn = (value: unknown): JsonObject | undefined =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;

export const textIn = (value: unknown) => (typeof value === 'string' && value) || undefined;

export function parseObject(text: string): JsonObject | undefined {
  try {
    return objectIn(JSON.parse(text));
  } catch {
    return undefined;
  }
}
