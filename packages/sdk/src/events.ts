import type { Action } from '@secondkey/protocol';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { sleep } from './time.ts';
import { isPassing, problemIn, type Transport } from './transport.ts';

export interface EventOptions {
  /** The `id` of the last event that was handled. Without it, only later changes come. */
  after?: string;
  signal?: AbortSignal;
}

export interface ActionEvent {
  id: string;
  action: Action;
}

/** The gate sends something every 10 s, so a longer silence is a dead connection. */
const silenceMsMax = 30_000;
const reconnectMs = 1000;

/** Resumes after any outage, and ends when the signal aborts. */
export async function* followEvents(
  transport: Transport,
  { after, signal }: EventOptions,
): AsyncGenerator<ActionEvent> {
  let position = after;
  while (!signal?.aborted) {
    for await (const { id, event, data } of readStream(transport, position, signal)) {
      position = id ?? position;
      if (event === 'action' && id) yield { id, action: JSON.parse(data) as Action };
    }
    await sleep(reconnectMs, signal).catch(() => {});
  }
}

/** The messages of one connection. Throws only a refusal that trying again would not mend. */
async function* readStream(transport: Transport, after: string | undefined, signal: AbortSignal | undefined) {
  const connection = new AbortController();
  async function unlessSilent<T>(pending: Promise<T>): Promise<T> {
    const timer = setTimeout(() => connection.abort(), silenceMsMax);
    return pending.finally(() => clearTimeout(timer));
  }

  try {
    const request = { method: 'GET', path: '/events', query: { after }, signal } as const;
    const response = await unlessSilent(transport.open(request, connection.signal));
    if (!response.ok || !response.body) throw await problemIn(response);
    const messages: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (message) => messages.push(message) });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (;;) {
      const chunk = await unlessSilent(reader.read()).catch(() => undefined);
      if (!chunk || chunk.done) return;
      parser.feed(chunk.value);
      yield* messages.splice(0);
    }
  } catch (error) {
    if (!isPassing(error)) throw error;
  } finally {
    connection.abort();
  }
}
