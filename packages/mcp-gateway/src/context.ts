import { isUtf8 } from 'node:buffer';
import type { Context } from '@secondkey/protocol';
import { SecondkeyError } from '@secondkey/sdk';

const headerNames = {
  runId: 'secondkey-run-id',
  userRequest: 'secondkey-user-request',
  onBehalfOf: 'secondkey-on-behalf-of',
} as const;

/** What a client can say about a call. */
export type Stated = Pick<Context, keyof typeof headerNames>;

export interface Origin {
  context: Stated;
  /** The client named the run on purpose, so a retry will name it too. One that we infer may change with a restart. */
  isRunNamed: boolean;
}

/** What holds for every call of a connection. */
export interface Defaults {
  stated: Stated;
  /** The run of a call that shows no other. */
  runId?: string;
}

export function originOf(meta: Record<string, unknown> = {}, { stated, runId }: Defaults): Origin {
  const context = { ...stated };
  for (const field of Object.keys(headerNames) as (keyof Stated)[]) {
    const value = meta[`secondkey/${field}`];
    if (value === undefined) continue;
    if (!isText(value))
      throw new SecondkeyError('invalid_request', `In _meta, secondkey/${field} must be some text.`, 400);
    context[field] = value;
  }
  // Codex names its session, as it does to a hook, beside the thread that makes the call.
  const ofCodex = isText(meta.threadId) ? [meta.sessionId, meta.threadId].find(isText) : undefined;
  return {
    context: { ...context, runId: context.runId ?? ofCodex ?? runId },
    isRunNamed: context.runId !== undefined,
  };
}

/** An empty header says nothing, as that is how a client sends a variable that is not set. */
export function statedIn(headers: Headers): Stated {
  return Object.fromEntries(
    Object.entries(headerNames).flatMap(([field, name]) => {
      const value = headers.get(name);
      if (!value) return [];
      // A header's bytes are read as Latin-1.
      const bytes = Buffer.from(value, 'latin1');
      return [[field, isUtf8(bytes) ? bytes.toString() : value]];
    }),
  );
}

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';
