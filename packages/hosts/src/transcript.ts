import { isJsonObject, type JsonObject, jsonOrUndefined } from '@secondkey/protocol';

/** A tool call of a past session, as its host would have given it to the hook. */
export interface PastCall {
  /** The host's id for the call. */
  use: string;
  tool: string;
  args: JsonObject;
  subagent?: string;
  /** Whether the model asked to run it outside the sandbox, where `args` do not say so. */
  leavesSandbox?: boolean;
}

/** Reads the lines of one file, in order. Gives undefined for a line that says nothing of a session or a call. */
export type TranscriptReader = (line: JsonObject) => Entry | undefined;

/** What one line of a transcript says. */
export interface Entry {
  /** Its session, and where that then was. */
  place?: { session: string; cwd: string };
  calls?: (PastCall & { workdir?: string })[];
}

export const objectIn = (value: unknown) => (isJsonObject(value) ? value : undefined);

export const textIn = (value: unknown) => (typeof value === 'string' && value) || undefined;

export const parseObject = (text: string) => objectIn(jsonOrUndefined(text));
