import type { Env } from '@secondkey/config';
import { connections, createTokens, decompress, NoToken } from '@secondkey/outbound';
import { type FactPlan, type FactRequest, FactsUnavailable } from '@secondkey/policy-file';
import { JsonError, type JsonObject, limits, parseJson, type Trace } from '@secondkey/protocol';
import { request } from 'undici';
import { SourceBusy, SourceQueue } from './source-queue.ts';

/** For connecting, for the answer to start, and for each gap in it. */
const silenceMsMax = 5000;
/** For the whole request, with any wait for a connection. */
const requestMsMax = 10_000;

/** The call that the facts are for. */
interface Asker {
  tool: string;
  bytes: number;
  trace?: Trace | null;
}

type ReadFacts = (plans: readonly FactPlan[], asker: Asker) => Promise<JsonObject | FactsUnavailable>;

/** An answer that cannot serve as a fact. Unlike the HTTP client's errors, its message is safe to record. */
class BadAnswer extends Error {}
/** The source has said that it cannot answer just now. */
class NotNow extends BadAnswer {}

/** Facts that are unavailable for a cause that may pass by itself. */
export class FactsDelayed extends FactsUnavailable {}

const unreadable = {
  too_large: `its source sent over ${limits.responseBytesMax} bytes`,
  undecodable: 'its source compressed its answer in a way that cannot be read',
};

const notNowStatuses = [408, 425, 429, 500, 502, 503, 504];
/** A container that is being replaced may lose its name for a moment, too. */
const outageCodes = [
  'ECONNREFUSED',
  'ECONNRESET',
  'EPIPE',
  'ETIMEDOUT',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'ENOTFOUND',
  'EAI_AGAIN',
  'UND_ERR_SOCKET',
];

/** Nothing is cached or shared between calls: a fact must be read after its question was asked. */
export function createFactsReader(env: Env, requestMs = requestMsMax): ReadFacts {
  const authorize = createTokens(env);
  const poolFor = connections(env, {
    connectTimeout: silenceMsMax,
    headersTimeout: silenceMsMax,
    bodyTimeout: silenceMsMax,
    maxResponseSize: limits.responseBytesMax,
  });

  // By tool and fact, and not by origin: one slow route must not take the connections of its neighbours.
  const queues = new Map<string, SourceQueue>();

  function readInTurn(fact: FactRequest, { tool, bytes, trace }: Asker): Promise<unknown> {
    const source = `${tool} ${fact.name}`;
    const queue = queues.get(source) ?? new SourceQueue(requestMs);
    queues.set(source, queue);
    // Not `AbortSignal.timeout`, whose timer would outlive each request by the whole limit.
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(new DOMException('too slow', 'TimeoutError')), requestMs);
    return queue
      .run(bytes, () => read({ ...fact, headers: { ...trace, ...fact.headers } }, limit.signal))
      .finally(() => clearTimeout(timer));
  }

  async function read(fact: FactRequest, signal: AbortSignal, mayRenew = true): Promise<unknown> {
    signal.throwIfAborted();
    const token = await authorize(fact);
    const { statusCode, headers, body } = await request(fact.url, {
      dispatcher: poolFor(fact.tls),
      headers: { accept: 'application/json', ...token.headers },
      signal,
    });
    if (statusCode >= 200 && statusCode < 300) {
      const answer = decompress(Buffer.from(await body.arrayBuffer()), headers['content-encoding']);
      if (typeof answer === 'string') throw new BadAnswer(unreadable[answer]);
      return toFact(JSON.parse(new TextDecoder().decode(answer)), fact.pick);
    }
    await body.dump();
    if (statusCode === 401 && token.discard) {
      token.discard();
      if (mayRenew) return read(fact, signal, false);
    }
    if (statusCode === 404) return null;
    const Fault = notNowStatuses.includes(statusCode) ? NotNow : BadAnswer;
    throw new Fault(`its source answered ${statusCode}`);
  }

  return async (plans, asker) => {
    const found: JsonObject = {};
    const faults = new Map<string, unknown>();
    const reading = new Map<string, Promise<void>>();

    /** Each starts as soon as those that it needs have been read. */
    async function readFact({ name, needs, requests }: FactPlan): Promise<void> {
      for (const needed of needs) await reading.get(needed);
      const planned = faults.size > 0 && needs.length > 0 ? undefined : requests(found);
      const one = async (each: FactRequest | null) => each && readInTurn(each, asker);
      if (planned !== undefined)
        found[name] = await (Array.isArray(planned) ? Promise.all(planned.map(one)) : one(planned));
    }
    for (const plan of plans)
      reading.set(
        plan.name,
        readFact(plan).catch((error) => void faults.set(plan.name, error)),
      );
    await Promise.all(reading.values());

    const facts: JsonObject = {};
    let delayed: FactsDelayed | undefined;
    for (const { name } of plans) {
      if (Object.hasOwn(found, name)) facts[name] = found[name];
      if (!faults.has(name)) continue;
      const reason = `the fact ${name} could not be read: ${causeOf(faults.get(name))}`;
      if (!mayPass(faults.get(name))) return new FactsUnavailable(reason);
      delayed ??= new FactsDelayed(reason);
    }
    if (delayed) return delayed;
    if (Buffer.byteLength(JSON.stringify(facts)) <= limits.factsBytesMax) return facts;
    return new FactsUnavailable(
      `the facts are larger than ${limits.factsBytesMax} bytes; narrow them with pick`,
    );
  };
}

/** Only what is kept has to be fit for hashing: a 64-bit id in some other field does no harm. */
function toFact(answer: unknown, pick: FactRequest['pick']): unknown {
  if (!pick) return parseJson(JSON.stringify(answer, refuseInfinity));
  if (typeof answer !== 'object' || answer === null || Array.isArray(answer)) {
    throw new BadAnswer('its source did not answer with a JSON object');
  }
  return toFact(Object.fromEntries(Object.entries(answer).filter(([name]) => pick.includes(name))), null);
}

/** JSON can spell 1e999, which would be written back as null. */
function refuseInfinity(_key: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) throw new RangeError('a number is out of range');
  return value;
}

function mayPass(error: unknown): boolean {
  if (error instanceof NoToken) return error.mayPass;
  if (error instanceof NotNow || error instanceof SourceBusy) return true;
  const { name, code = '' } = error as NodeJS.ErrnoException;
  return name.endsWith('TimeoutError') || outageCodes.includes(code);
}

/** The HTTP client's messages quote addresses, which come from the environment. Its codes do not. */
function causeOf(error: unknown): string {
  if (error instanceof BadAnswer) return error.message;
  if (error instanceof NoToken) return `no access token could be had (${error.message})`;
  if (error instanceof SourceBusy) return 'its source is too slow for the calls that wait for it';
  if (error instanceof SyntaxError) return 'its source did not answer with JSON';
  if (error instanceof JsonError || error instanceof RangeError) {
    return 'it holds a number past 2^53, malformed text or too deep a nesting';
  }
  const { name, code } = error as NodeJS.ErrnoException;
  if (name.endsWith('TimeoutError')) return 'its source took too long';
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return unreadable.too_large;
  return `its source could not be reached (${code ?? name})`;
}
