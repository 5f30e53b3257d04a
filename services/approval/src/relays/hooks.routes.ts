import { statSync } from 'node:fs';
import { claude } from '@secondkey/hosts';
import { Call, Context, questions, sha256 } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { Secondkey } from '@secondkey/sdk';
import { answerHook, plainFetch, type TextStore } from '@secondkey/sdk/internal';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import type { Auth } from '../sign-in/auth.ts';
import { type Api, route } from '../core/api.ts';
import { heldCallBytes, relayFor } from './relays.ts';

const agentsKept = 200;
const notesKept = 2000;
type Notes = LRUCache<string, string>;

const Query = z.strictObject({
  wait: z.coerce.number().int().min(0).max(86_400).default(300),
  onBehalfOf: Context.shape.onBehalfOf,
});

/** Node reads a header's bytes as Latin-1, and the host sends an unset variable as nothing. */
const Folder = z
  .string()
  .default('')
  .transform((bytes) => Buffer.from(bytes, 'latin1').toString() || undefined)
  .pipe(Context.shape.home);

const Headers = z.looseObject({ 'secondkey-home': Folder });

/** Claude Code's `http` hook, which saves it starting a process for each event. */
export function serveHooks(api: Api, { context }: Parts, auth: Auth): void {
  const notesByAgent = new LRUCache<string, Notes>({ max: agentsKept });

  route(api, 'POST /hooks/claude', {
    hide: true,
    querystring: Query,
    headers: Headers,
    config: { answerBytes: heldCallBytes },
    async handler(request, reply) {
      const { caller, query, headers, body } = request;
      const agent = `${caller.tenant}/${caller.id}`;
      const notes = notesByAgent.get(agent) ?? new LRUCache<string, string>({ max: notesKept });
      notesByAgent.set(agent, notes);

      const { signal, ...gate } = relayFor(request, reply);
      const client = new Secondkey({ ...gate, fetch: plainFetch });
      return answerHook(client, claude, body, {
        waitMs: query.wait * 1000,
        context: { home: headers['secondkey-home'], onBehalfOf: query.onBehalfOf },
        isBlind: !sharesDisk(request, auth),
        planLook(call) {
          const { data } = Call.safeParse(call);
          // The API says what is wrong with a call, and waits for a policy service that is away.
          const byApi = () => client.look(call, { signal });
          return data ? context.ask(questions.look, { ...data, agent: caller.id }).catch(byApi) : byApi();
        },
        storeFor: (session) => memoryStore(notes, sha256(session)),
        pageOf: (id) => `${auth.origin()}/actions/${id}`,
        signal,
      }).catch((error: Error) => {
        throw new Problem(400, 'invalid_request', `The body is not a hook's event: ${error.message}.`);
      });
    },
  });
}

const loopback = /^(localhost|(::ffff:)?127(\.\d+){3}|\[?::1\]?)$/;

/**
 * Whether the host's files are this process's too. A gate that others can reach never looks, since it would tell
 * them of its own disk. One behind a tunnel does not have the host's folder.
 */
function sharesDisk({ socket, headers, body }: FastifyRequest, auth: Auth): boolean {
  const isRelayed = Object.keys(headers).some((name) => /^(x-)?forwarded|^via$/.test(name));
  const addresses = [socket.remoteAddress ?? '', new URL(auth.origin()).hostname];
  if (isRelayed || !addresses.every((address) => loopback.test(address))) return false;
  try {
    return statSync((body as { cwd: string }).cwd).isDirectory();
  } catch {
    return false;
  }
}

/** One session's part of an agent's notes, of which those unread for longest make room. */
function memoryStore(notes: Notes, prefix: string): TextStore {
  return {
    read: (name) => notes.get(prefix + name),
    add: (name, text) => notes.has(prefix + name) || notes.set(prefix + name, text),
    remove: (name) => notes.delete(prefix + name),
    names: () =>
      [...notes.rkeys()].flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : [])),
  };
}
