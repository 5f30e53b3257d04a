import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createMcpHandler,
  isInitializeRequest,
  isJSONRPCNotification,
  isJSONRPCRequest,
} from '@modelcontextprotocol/server';
import { Calls } from './calls.ts';
import { changes, type List } from './changes.ts';
import { statedIn } from './context.ts';
import { createGateway, type GatewayOptions } from './gateway.ts';
import { type Attend, isStop } from './leaving.ts';

/** Carries one agent's cancellations to whichever replica holds the request that they name. */
export interface Cancellations {
  publish(request: string, isStop: boolean): Promise<void>;
  /** Gives a function that ends the watch. */
  watch(request: string, hear: (isStop: boolean) => void): () => void;
}

export interface HttpOptions extends GatewayOptions {
  cancellations: Cancellations;
  /** Aborts when the gate stops, which is no client's doing. */
  stopping: AbortSignal;
}

const sessionHeader = 'mcp-session-id';
/** How long after a client has hung up its cancellation may still arrive. */
const lateCancellationMs = 5000;

/** Whether the answer is a stream that stays open for as long as the client does. */
export const isListening = (method: string, body: unknown) =>
  method === 'GET' || (isJSONRPCRequest(body) && body.method === 'subscriptions/listen');

/** Answers one streamable HTTP request of either revision. Its sender has been authenticated, and its body parsed. */
export async function answerHttp(
  options: HttpOptions,
  request: Request,
  parsedBody: unknown,
): Promise<Response> {
  const { cancellations, stopping } = options;
  const calls = new Calls(options);
  const signal = request.signal;
  const watchLists = () => changes({ read: () => calls.tools(signal), signal });
  if (request.method === 'GET' && request.headers.get('accept')?.includes('text/event-stream'))
    return announce(watchLists());

  // Each of an agent's clients numbers its requests from the start. The session id only tells them apart.
  const nameOf = (id: unknown) => JSON.stringify([request.headers.get(sessionHeader), id]);
  for (const message of [parsedBody].flat()) {
    if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled')
      await cancellations.publish(nameOf(message.params?.requestId), isStop(message.params?.reason));
  }

  /** In 2026-07-28 a client cancels by hanging up, and cannot say why. */
  const byHangingUp: Attend = ({ signal }) => ({ signal, wasStopped: () => !stopping.aborted });

  /** Before that it sends a notification, and a lost connection means nothing. */
  const byNotification: Attend = ({ id, signal }) => {
    const cancelled = new AbortController();
    let release;
    const heard = new Promise<boolean>((resolve) => {
      release = cancellations.watch(nameOf(id), (isStop) => {
        resolve(isStop);
        cancelled.abort();
      });
    });
    return {
      signal: AbortSignal.any([signal, cancelled.signal]),
      wasStopped: () => Promise.race([heard, sleep(lateCancellationMs, false, { ref: false })]),
      release,
    };
  };

  const defaults = { stated: statedIn(request.headers) };
  const handler = createMcpHandler(({ era }) =>
    createGateway(calls, options, { defaults, attend: era === 'modern' ? byHangingUp : byNotification }),
  );
  const response = await handler.fetch(request, { parsedBody });
  if (isInitializeRequest(parsedBody)) response.headers.set(sessionHeader, randomUUID());
  if (response.ok && isListening(request.method, parsedBody)) {
    const { notify } = handler;
    void (async () => {
      for await (const lists of watchLists()) for (const list of lists) notify[`${list}Changed`]();
      await handler.close();
    })();
  }
  return response;
}

/** The stream on which a client of 2025-11-25 hears of changes. Its comments keep proxies from closing it. */
function announce(changed: AsyncIterable<List[]>): Response {
  async function* frames() {
    yield Buffer.from(':\n\n');
    for await (const lists of changed) {
      const notices = lists.map((list) => ({ jsonrpc: '2.0', method: `notifications/${list}/list_changed` }));
      yield Buffer.from(notices.map((notice) => `data: ${JSON.stringify(notice)}\n\n`).join('') || ':\n\n');
    }
  }
  const headers = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' };
  return new Response(ReadableStream.from(frames()), { headers });
}
