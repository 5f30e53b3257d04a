import type { Principal } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyReply,
  FastifyRequest,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
  RouteGenericInterface,
  RouteOptions,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { answerForAgent } from '../actions/agent-view.rules.ts';
import { Refused, refusalStatus } from './refusal.rules.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on every route under /v1 before its body is read. */
    caller: Principal;
  }
}

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

const ProblemBody = z
  .object({ type: z.string(), title: z.string(), status: z.int(), code: z.string(), detail: z.string() })
  .describe('An RFC 9457 problem with a stable code.');

type Options<Schema extends object> = RouteOptions<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  RouteGenericInterface,
  unknown,
  Schema,
  ZodTypeProvider
>;

/** A route's entry in the OpenAPI document, and the code that serves it. */
type Operation<Params, Query, Headers, Body, Answers> = Pick<
  Options<NoInfer<{ params: Params; querystring: Query; headers: Headers; body: Body; response: Answers }>>,
  'config' | 'onRequest' | 'exposeHeadRoute' | 'handler'
> &
  ({ operationId: string; summary: string; description?: string } | { hide: true }) & {
    params?: Params;
    querystring?: Query;
    headers?: Headers;
    body?: Body;
    /** By status, beside the problems that any route can answer with. */
    response?: Answers;
  };

/** On every route, so that none can forget it. Those for signing in have no caller. */
const preSerialization = async (
  { caller }: Partial<FastifyRequest>,
  _reply: FastifyReply,
  answer: unknown,
) => (caller?.kind === 'agent' ? answerForAgent(answer) : answer);

export function route<Params, Query, Headers, Body, Answers>(
  api: Api,
  line: `${'GET' | 'POST' | 'PATCH' | 'DELETE'} /${string}`,
  operation: Operation<Params, Query, Headers, Body, Answers>,
): void {
  const [method = '', url = ''] = line.split(' ');
  const { config, onRequest, exposeHeadRoute, handler, response, ...about } = operation;
  const schema = { ...about, ...(response && { response: { ...response, default: ProblemBody } }) };
  api.route({
    method,
    url,
    schema,
    config,
    onRequest,
    exposeHeadRoute,
    preSerialization,
    handler,
  } as Options<object>);
}

export const PageLimit = z.coerce.number().int().min(1).max(200).default(50);

export const dayMs = 86_400_000;

/** A time in milliseconds. A date stands for this far into that UTC day. */
export const moment = (intoDateMs: number) =>
  z
    .union(
      [z.iso.date(), z.iso.datetime({ offset: true })],
      'expected a date such as 2026-01-31, or a time such as 2026-01-31T09:00:00Z',
    )
    .transform((text) => Date.parse(text) + (text.includes('T') ? 0 : intoDateMs));

export const Period = z.strictObject({
  from: moment(0).optional().describe('Proposed at or after this time, or on or after this UTC date.'),
  to: moment(dayMs).optional().describe('Proposed before this time, or on or before this UTC date.'),
});

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });

const retryAfterSeconds: Partial<Record<Refused['code'], number>> = {
  rate_limited: 1,
  too_many_pending: 10,
  not_judged: 1,
};

export function problemFor({ code, message }: Refused): Problem {
  return new Problem(refusalStatus[code], code, message, retryAfterSeconds[code]);
}

export function unlessRefused<Result>(result: Result | Refused): Result {
  if (result instanceof Refused) throw problemFor(result);
  return result;
}

export function requirePerson(caller: Principal): Principal {
  if (caller.kind !== 'person') throw new Problem(403, 'forbidden', 'Only a person can see this.');
  return caller;
}
