import type { OutgoingHttpHeaders } from 'node:http';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import type { Auth } from '../sign-in/auth.ts';
import { clientLeft, stalledMsMax } from '../load/admission.ts';
import { type Api, route } from '../core/api.ts';
import { EventStream } from './event-stream.ts';
import { watchStanding } from './standing-events.ts';

/** Keeps proxies from closing the stream. Each one also finds a lapsed session or token, or a new role. */
const heartbeatMs = 10_000;

const Position = z.coerce.number().int().nonnegative().optional();

export function eventRoutes(api: Api, parts: Parts, auth: Auth): void {
  route(api, 'GET /events', {
    operationId: 'events',
    summary: 'Follow changes to actions as server-sent events',
    description:
      'Each `action` event is a full snapshot. After `Last-Event-ID` or `after`, every action that ' +
      'has changed since is sent as it now stands.',
    headers: z.looseObject({ 'last-event-id': Position }),
    querystring: z.strictObject({
      after: Position,
      with: z
        .literal('standing')
        .optional()
        .describe(
          'For a person, adds an empty `standing` event at the start and after any change in their tenant or the policy, four a second at most.',
        ),
    }),
    exposeHeadRoute: false,
    async handler(request, reply) {
      const { stopping } = parts.context;
      const position =
        request.headers['last-event-id'] ?? request.query.after ?? (await parts.reads.position());
      const { caller, admission } = request;
      if (admission.over.aborted) throw clientLeft;
      const open = parts.capacity.shares.streams.tryTake(caller, 1);
      if (!open) throw parts.capacity.refuse(caller, 'streams');
      admission.over.addEventListener('abort', open.release);

      const response = reply.hijack().raw;
      if (stopping.aborted) return void response.destroy();
      response.writeHead(200, {
        ...(reply.getHeaders() as OutgoingHttpHeaders),
        'content-type': 'text/event-stream',
        'x-accel-buffering': 'no',
      });
      // The id lets a client resume even if it is cut off before the first event.
      response.write(`retry: 1000\nevent: start\nid: ${position}\ndata: {}\n\n`);

      const end = () => void response.destroy();
      // A heartbeat behind unsent events would count as progress.
      const beat = () => response.writableLength > 0 || response.write(':\n\n');
      const identify = async () => void (request.caller = (await auth.authenticate(request)).principal);
      const heartbeat = setInterval(() => void identify().then(beat, end), heartbeatMs);
      response.setTimeout(stalledMsMax);
      stopping.addEventListener('abort', end);
      admission.giveBack();
      const tell = () => void response.write('event: standing\ndata: {}\n\n');
      const stopWatching =
        request.query.with && caller.kind === 'person'
          ? watchStanding(parts.feed, caller.tenant, tell)
          : undefined;
      await new EventStream(parts, request, response, position).run().catch(end);
      stopWatching?.();
      clearInterval(heartbeat);
      stopping.removeEventListener('abort', end);
    },
  });
}
