import { limits } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { type Capacity, KiB, MiB } from './capacity.ts';
import type { Hold, Holder, Shares } from './shares.ts';

/** Well inside the 10 s for which the SDKs wait for an answer. */
const queueMsMax = 5000;
/** About what Node reads of a body before anyone asks for it. */
const readAheadBytes = 128 * KiB;
/** A client that takes none of its answer for this long loses its connection. */
export const stalledMsMax = 30_000;

/** What is set aside for an answer until its size is known. */
export const answerBytes = { command: 64 * KiB, read: 256 * KiB, page: 4 * MiB };

/** Ends the work on a request. Nobody is there to read it. */
export const clientLeft = new Problem(499, 'unavailable', 'The client has closed its connection.');

declare module 'fastify' {
  interface FastifyContextConfig {
    answerBytes?: number;
  }
  interface FastifyRequest {
    /** Set before the body is read. */
    admission: ReturnType<typeof admissionOf>;
  }
}

/** One request's share of the bytes in flight. */
function admissionOf(bytes: Shares, caller: Holder, over: AbortSignal) {
  let hold: Hold | undefined;
  const giveBack = () => hold?.release();
  over.addEventListener('abort', giveBack);

  function keep(taken: Hold | undefined): boolean {
    hold = taken;
    if (over.aborted) giveBack();
    return taken !== undefined && !over.aborted;
  }

  return {
    /** Aborts once the answer has been sent or the client has left. */
    over,
    tryTake: (amount: number) => keep(bytes.tryTake(caller, amount)),
    take: async (amount: number, signal = over) => keep(await bytes.take(caller, amount, signal)),
    resize: (amount: number) => hold?.resize(amount),
    /** For a request that only waits from here on, and keeps nothing large. */
    giveBack,
  };
}

/**
 * Bounds what the requests of a scope hold. Call what it gives once the caller is known. A request with no
 * room waits a little, with its body unread, and is then refused. A slow body uses only its sender's share.
 */
export function admitTo(
  scope: FastifyInstance,
  { shares, refuse }: Capacity,
  limit: 'http_bytes' | 'mcp_bytes',
) {
  scope.decorateRequest('admission');
  scope.addHook('onSend', (request, reply, payload, done) => {
    if (typeof payload === 'string') {
      // A request that was refused before it was admitted has none.
      request.admission?.resize(payload.length);
      if (payload.length > answerBytes.command) reply.raw.setTimeout(stalledMsMax);
    }
    done();
  });

  return async function admit(caller: Holder, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const over = whenOver(request, reply);
    if (over.aborted) throw clientLeft;
    const open = shares.requests.tryTake(caller, 1);
    if (!open) throw refuse(caller, 'requests');
    over.addEventListener('abort', open.release);

    const bodyBytes = declaredBytes(request);
    const usual = request.method === 'GET' ? answerBytes.read : answerBytes.command;
    const bytes = Math.max(bodyBytes, request.routeOptions.config.answerBytes ?? usual);
    const admission = (request.admission = admissionOf(shares[limit], caller, over));
    if (admission.tryTake(bytes)) return;

    const queued = shares.queued_bytes.tryTake(caller, Math.min(bodyBytes, readAheadBytes));
    if (!queued) throw refuse(caller, 'queued_bytes');
    const patience = new AbortController();
    const giveUp = () => patience.abort(null);
    const timer = setTimeout(giveUp, queueMsMax);
    over.addEventListener('abort', giveUp);
    const isAdmitted = await admission.take(bytes, patience.signal);
    clearTimeout(timer);
    queued.release();
    if (!isAdmitted) throw over.aborted ? clientLeft : refuse(caller, limit);
  };
}

/** A chunked body may be of any size. One that is declared too large is refused without being read. */
function declaredBytes({ headers }: FastifyRequest): number {
  if (headers['transfer-encoding']) return limits.bodyBytesMax;
  const length = Number(headers['content-length'] ?? 0);
  return length > limits.bodyBytesMax ? 0 : length;
}

/** The socket is watched too, since Node never closes a response that is pipelined behind another. */
function whenOver({ raw: { socket } }: FastifyRequest, { raw: response }: FastifyReply): AbortSignal {
  if (socket.destroyed) return AbortSignal.abort(null);
  const over = new AbortController();
  const end = () => {
    socket.off('close', end);
    over.abort(null);
  };
  socket.setMaxListeners(0).once('close', end);
  response.once('close', end);
  return over.signal;
}
