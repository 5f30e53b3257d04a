import { createInterface } from 'node:readline';
import { groupCommit } from '@secondkey/async';
import { type Author, decodeJws, type Question, sha256, signJws, type Trust } from '@secondkey/protocol';
import type { FastifyInstance } from 'fastify';
import { request } from 'undici';
import { z } from 'zod';
import { Problem } from './problem.ts';

// A request is a JSON array of queries, signed as a whole by the service that asks. The response is one
// line for each query, in the order that the answers become ready, so that a slow one holds up no other.

const contentType = 'application/vnd.secondkey.queries+json';
const answerTimeoutMs = 20_000;
/** How far a request's time may be from the answering service's clock. */
const skewMsMax = 60_000;
const batchBytesMax = 4 * 1024 * 1024;
const requestBytesMax = 32 * 1024 * 1024;

const Credential = z.object({
  deployment: z.string(),
  question: z.string(),
  at: z.number(),
  bodyHash: z.string(),
});
const Line = z.object({ index: z.int(), answer: z.unknown() });

const pathOf = ({ name }: Question) => `/internal/${name}`;

export function askOverHttp(
  question: Question,
  baseUrl: string,
  author: Author,
  signal: AbortSignal,
): (query: unknown) => Promise<unknown> {
  async function send(queries: string[], onAnswer: (index: number, answer: unknown) => void): Promise<void> {
    const body = `[${queries.join(',')}]`;
    const credential = {
      deployment: author.deployment,
      question: question.name,
      at: Date.now(),
      bodyHash: sha256(body),
    };
    const response = await request(baseUrl.replace(/\/$/, '') + pathOf(question), {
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
    if (response.statusCode !== 200) {
      await response.body.dump();
      throw new Error(`the ${question.to} service answered ${response.statusCode}`);
    }
    for await (const text of createInterface({ input: response.body })) {
      const { index, answer } = Line.parse(JSON.parse(text));
      onAnswer(index, question.answer.parse(answer));
    }
  }

  const ask = groupCommit<string, unknown>(
    async (queries) => {
      const waiting: { resolve: (answer: unknown) => void; reject: (error: unknown) => void }[] = [];
      const answers = queries.map(() => new Promise((resolve, reject) => waiting.push({ resolve, reject })));
      void send(queries, (index, answer) => waiting[index]?.resolve(answer))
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
    scope.addHook('onRequest', async (request) => {
      const jws = decodeJws(
        request.headers.authorization?.replace(/^Bearer /, '') ?? '',
        'secondkey-question',
      );
      const credential = Credential.safeParse(jws?.payload).data;
      const valid =
        credential?.deployment === trust.deployment &&
        credential.question === question.name &&
        Math.abs(Date.now() - credential.at) <= skewMsMax &&
        jws?.isSignedByOneOf(trust.keys[question.from] ?? []);
      if (!valid) throw refusal();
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
        const answerOne = async (query: unknown, index: number) => {
          const answered = await answer(question.query.parse(query));
          response.write(`${JSON.stringify({ index, answer: answered })}\n`);
        };
        await Promise.all(queries.map((query, index) => answerOne(query, index).catch(onFault)));
        response.end();
      },
    );
  });
}
