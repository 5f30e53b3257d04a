import { createInterface } from 'node:readline';
import { groupCommit } from '@secondkey/async';
import { type Author, decodeJws, type Question, sha256, signJws, type Trust } from '@secondkey/protocol';
import type { FastifyInstance } from 'fastify';
import { request } from 'undici';
import { z } from 'zod';
import { ClockSkew, isSkewed, provenSkewMs } from '../clocks.ts';
import { Problem } from './problem.ts';

// A request is a JSON array of queries, signed as a whole by the service that asks. The response is one
// line for each query, in the order that the answers become ready, so that a slow one holds up no other.

const contentType = 'application/vnd.secondkey.queries+json';
const answerTimeoutMs = 20_000;
const usualSkewMsMax = 60_000;
/** The answering service's clock. Not `Date`, which a proxy may set to its own. */
const timeHeader = 'secondkey-time';
const batchBytesMax = 4 * 1024 * 1024;
const requestBytesMax = 32 * 1024 * 1024;

const Credential = z.object({
  deployment: z.string(),
  question: z.string(),
  at: z.number(),
  bodyHash: z.string(),
});
const Line = z.union([
  z.object({ index: z.int(), unavailable: z.string() }),
  z.object({ index: z.int(), answer: z.unknown() }),
]);

/** A service that is asked, and who hears how its clock compares with ours. */
export interface Peer {
  url: string;
  onClock(skewMs: number): void;
}

type Waiter = { resolve: (answer: unknown) => void; reject: (error: unknown) => void };

const pathOf = ({ name }: Question) => `/internal/${name}`;

async function post(question: Question, peer: Peer, author: Author, queries: string[], signal: AbortSignal) {
  const body = `[${queries.join(',')}]`;
  const at = Date.now();
  const credential = { deployment: author.deployment, question: question.name, at, bodyHash: sha256(body) };
  const response = await request(peer.url.replace(/\/$/, '') + pathOf(question), {
    method: 'POST',
    headers: {
      'content-type': contentType,
      authorization: `Bearer ${signJws(author.key, 'secondkey-question', credential)}`,
    },
    body,
    signal,
    headersTimeout: answerTimeoutMs,
    bodyTimeout: answerTimeoutMs,
  });
  const skewMs = provenSkewMs(at, Number(response.headers[timeHeader]), Date.now());
  if (Number.isFinite(skewMs)) peer.onClock(skewMs);
  if (response.statusCode === 200) return response.body;
  await response.body.dump();
  if (isSkewed(skewMs)) throw new ClockSkew(question.from, question.to, skewMs);
  throw new Error(`the ${question.to} service answered ${response.statusCode}`);
}

/** Asks nothing, to hear the time. A peer that is down is reported by whatever needs it. */
export async function compareClocks(question: Question, peer: Peer, author: Author, signal: AbortSignal) {
  await post(question, peer, author, [], signal).then(
    (body) => body.dump(),
    () => {},
  );
}

export function askOverHttp(
  question: Question,
  peer: Peer,
  author: Author,
  signal: AbortSignal,
): (query: unknown) => Promise<unknown> {
  async function send(queries: string[], waiting: Waiter[]): Promise<void> {
    const input = await post(question, peer, author, queries, signal);
    for await (const text of createInterface({ input })) {
      const line = Line.parse(JSON.parse(text));
      if ('unavailable' in line)
        waiting[line.index]?.reject(new Problem(503, 'unavailable', line.unavailable, 1));
      else waiting[line.index]?.resolve(question.answer.parse(line.answer));
    }
  }

  const ask = groupCommit<string, unknown>(
    async (queries) => {
      const waiting: Waiter[] = [];
      const answers = queries.map(() => new Promise((resolve, reject) => waiting.push({ resolve, reject })));
      void send(queries, waiting)
        .then(() => new Error(`the ${question.to} service gave no answer`))
        .catch((error: unknown) => error)
        .then((error) => waiting.forEach(({ reject }) => reject(error)));
      return answers;
    },
    { bytesMax: batchBytesMax, bytesOf: (query) => query.length },
  );
  return (query) => ask(JSON.stringify(query));
}

export function answerOverHttp(
  http: FastifyInstance,
  question: Question,
  trust: Trust,
  answer: (query: unknown) => Promise<unknown>,
  onFault: (error: unknown) => void,
): void {
  const refusal = () =>
    new Problem(401, 'unauthenticated', `Only the ${question.from} service may ask this.`);
  const signedHashes = new WeakMap<object, string>();

  http.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser(
      contentType,
      { parseAs: 'string' },
      async (_request: unknown, body: string) => body,
    );

    // Before the body is read, so that a stranger cannot make us buffer one.
    scope.addHook('onRequest', async (request, reply) => {
      const now = Date.now();
      reply.raw.setHeader(timeHeader, now);
      const jws = decodeJws(
        request.headers.authorization?.replace(/^Bearer /, '') ?? '',
        'secondkey-question',
      );
      const credential = Credential.safeParse(jws?.payload).data;
      const valid =
        credential?.deployment === trust.deployment &&
        credential.question === question.name &&
        jws?.isSignedByOneOf(trust.keys[question.from] ?? []);
      if (!valid) throw refusal();
      if (Math.abs(now - credential.at) > (question.skewMsMax ?? usualSkewMsMax)) {
        const dated = `${Math.round(Math.abs(now - credential.at) / 1000)} s ${now < credential.at ? 'ahead' : 'ago'}`;
        const detail = `The ${question.from} service dated its request ${dated}: the two clocks disagree, or it was held up.`;
        const untimely = new Problem(503, 'untimely', detail, 1);
        onFault(untimely);
        throw untimely;
      }
      signedHashes.set(request, credential.bodyHash);
    });

    scope.post<{ Body?: string }>(
      pathOf(question),
      { bodyLimit: requestBytesMax },
      async (request, reply) => {
        const { body = '' } = request;
        if (sha256(body) !== signedHashes.get(request)) throw refusal();
        const queries = z.array(z.unknown()).parse(JSON.parse(body));

        const response = reply.hijack().raw.writeHead(200, { 'content-type': 'application/x-ndjson' });
        const write = (line: z.infer<typeof Line>) => response.write(`${JSON.stringify(line)}\n`);
        const answerOne = async (query: unknown, index: number) => {
          try {
            write({ index, answer: await answer(question.query.parse(query)) });
          } catch (error) {
            // Only a problem's text is meant for callers.
            if (error instanceof Problem) write({ index, unavailable: error.message });
            else onFault(error);
          }
        };
        await Promise.all(queries.map(answerOne));
        response.end();
      },
    );
  });
}
