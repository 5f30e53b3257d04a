import { isUtf8 } from 'node:buffer';
import { JsonError, limits, parseJson } from '@secondkey/protocol';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { faultLogger } from '../log.ts';
import { Problem } from './problem.ts';

/** How long a client has to send a whole request. */
const requestTimeoutMs = 60_000;

/** The process's one HTTP server: strict JSON in, problems out, and the routes that every process has. */
export function createServer(
  log: Logger,
  metrics: Registry,
  isReady: () => Promise<boolean>,
  readWarnings: () => string[] = () => [],
): FastifyInstance {
  const onFault = faultLogger(log, 'a request failed');
  const answer = (reply: FastifyReply, error: unknown) => {
    const problem = toProblem(error);
    if (problem.status >= 500 && problem !== error) onFault(error);
    if (problem.status === 401 && !reply.hasHeader('www-authenticate'))
      reply.header('www-authenticate', 'Bearer');
    if (problem.retryAfterSeconds) reply.header('retry-after', problem.retryAfterSeconds);
    reply.status(problem.status).type('application/problem+json').send(JSON.stringify(problem));
  };

  const http = Fastify({
    bodyLimit: limits.bodyBytesMax,
    requestTimeout: requestTimeoutMs,
    routerOptions: { maxParamLength: 2048 },
    return503OnClosing: false,
    frameworkErrors: (error, _request, reply) => answer(reply, error),
  });
  http.setErrorHandler((error, _request, reply) => answer(reply, error));
  http.setNotFoundHandler((_request, reply) =>
    answer(reply, new Problem(404, 'not_found', 'There is no such route. /openapi.json lists them.')),
  );

  http.removeAllContentTypeParsers();
  http.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    async (_request: unknown, body: Buffer) => {
      if (!isUtf8(body)) throw new JsonError('The body is not UTF-8. Send it as UTF-8.');
      return body.length === 0 ? undefined : parseJson(new TextDecoder().decode(body));
    },
  );

  http.get('/healthz', async () => ({ status: 'ok' }));
  http.get('/readyz', async () => {
    const warnings = readWarnings();
    if (await isReady()) return { status: 'ready', ...(warnings.length > 0 && { warnings }) };
    throw new Problem(503, 'not_ready', 'The process is starting, stopping or cut off from a server.', 1);
  });
  http.get('/metrics', async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.metrics()),
  );
  return http;
}

function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof JsonError) return new Problem(400, 'invalid_json', error.message);
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) {
    const advice = 'Send large content by reference.';
    return new Problem(
      413,
      'too_large',
      `The body is over the limit of ${limits.bodyBytesMax} bytes. ${advice}`,
    );
  }
  if (statusCode === 415) return new Problem(415, 'invalid_request', 'Send Content-Type: application/json.');
  if (statusCode < 500) return new Problem(statusCode, 'invalid_request', message);
  return new Problem(503, 'unavailable', 'The request could not be served. It is safe to send it again.', 1);
}
