import { once } from 'node:events';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Principal } from '@secondkey/protocol';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { type ActionState, canSee } from '../rules/state.ts';
import type { Auth } from '../sign-in/auth.ts';
import type { Api } from './api.ts';

/** Keeps proxies from closing the stream. The caller's credential is checked again each time. */
const heartbeatMs = 10_000;
/** A client that is this far behind is served from the database, so that it costs no memory. */
const unsentBytesMax = 1024 * 1024;

const Position = z.coerce.number().int().nonnegative().optional();

export function eventRoutes(api: Api, parts: Parts, auth: Auth): void {
  api.get(
    '/events',
    {
      exposeHeadRoute: false,
      schema: {
        operationId: 'events',
        summary: 'Follow changes to actions as server-sent events',
        description:
          'Each `action` event is a full snapshot. After `Last-Event-ID` or `after`, every action that ' +
          'has changed since is sent as it now stands.',
        headers: z.looseObject({ 'last-event-id': Position }),
        querystring: z.strictObject({ after: Position }),
      },
    },
    async (request, reply) => {
      const { stopping } = parts.context;
      const position =
        request.headers['last-event-id'] ?? request.query.after ?? (await parts.reads.position());
      const response = reply.hijack().raw;
      if (response.destroyed || stopping.aborted) return void response.destroy();
      response.writeHead(200, {
        ...(reply.getHeaders() as OutgoingHttpHeaders),
        'content-type': 'text/event-stream',
        'x-accel-buffering': 'no',
      });
      // The id lets a client resume even if it is cut off before the first event.
      response.write(`retry: 1000\nevent: start\nid: ${position}\ndata: {}\n\n`);

      const end = () => void response.destroy();
      const beat = () => auth.authenticate(request).then(() => response.write(':\n\n'), end);
      const heartbeat = setInterval(() => void beat(), heartbeatMs);
      stopping.addEventListener('abort', end);
      response.once('close', () => {
        clearInterval(heartbeat);
        stopping.removeEventListener('abort', end);
      });
      await stream(parts, request.caller, position, response).catch(end);
    },
  );
}

/** Sends from the feed while the client keeps up, and from the database whenever it is behind. */
async function stream(
  { feed, reads }: Parts,
  caller: Principal,
  from: number,
  response: ServerResponse,
): Promise<void> {
  const closed = new AbortController();
  let position = from;
  let live = false;
  let behind = true;

  function send({ action, changed }: ActionState): void {
    if (changed <= position) return;
    position = changed;
    if (canSee(caller, action))
      response.write(`event: action\nid: ${changed}\ndata: ${JSON.stringify(action)}\n\n`);
  }

  const stop = feed.listen((state) => {
    if (state.action.tenant !== caller.tenant) return;
    live &&= response.writableLength < unsentBytesMax;
    if (live) send(state);
    else behind = true;
    if (!live) response.emit('behind');
  });
  response.once('close', () => {
    stop();
    closed.abort();
  });

  while (!closed.signal.aborted) {
    live = !behind;
    if (live) await once(response, 'behind', { signal: closed.signal });
    if (response.writableNeedDrain) await once(response, 'drain', { signal: closed.signal });
    behind = false;
    const { items, more } = await reads.changedSince(position, caller.tenant);
    items.forEach(send);
    behind ||= more;
  }
}
