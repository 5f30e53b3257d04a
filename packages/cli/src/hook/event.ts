import { addAbortSignal, type Readable } from 'node:stream';
import type { ToolEvent } from '@secondkey/sdk/internal';
import { z } from 'zod';
import { CliError } from '../errors.ts';

const bytesMax = 32 * 1024 * 1024;
const readMsMax = 5000;

const id = z.string().min(1);
const use = z.object({ session_id: id, tool_name: id, tool_use_id: id });

const Event = z.discriminatedUnion('hook_event_name', [
  use.extend({
    hook_event_name: z.literal('PreToolUse'),
    tool_input: z.unknown(),
    cwd: z.string().optional(),
    agent_type: z.string().optional(),
  }),
  use.extend({ hook_event_name: z.literal('PostToolUse'), tool_response: z.unknown().default(null) }),
  use.extend({
    hook_event_name: z.literal('PostToolUseFailure'),
    error: z.string(),
    is_interrupt: z.boolean().optional(),
  }),
]);

export async function readEvent(input: Readable): Promise<ToolEvent> {
  const timeout = AbortSignal.timeout(readMsMax);
  try {
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of addAbortSignal(timeout, input) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > bytesMax) throw new Error(`it is over ${bytesMax} bytes`);
      chunks.push(chunk);
    }
    const parsed = Event.safeParse(
      JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks))),
    );
    if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
    return parsed.data;
  } catch (error) {
    const cause = timeout.aborted ? `it did not end within ${readMsMax / 1000} s` : (error as Error).message;
    throw new CliError(`Standard input is not a tool hook's event: ${cause}`);
  }
}
