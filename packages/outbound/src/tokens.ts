// Access tokens by OAuth 2's client credentials grant. They exist only in this process's memory.
import type { Env } from '@secondkey/config';
import type { Address, Tls, TokenRequest } from '@secondkey/policy-file';
import { limits } from '@secondkey/protocol';
import { type Dispatcher, request } from 'undici';
import { z } from 'zod';
import { connections } from './connections.ts';
import { decompress } from './decompress.ts';
import { NoTunnel } from './proxy.ts';
import { restMsMax, retryAfterMs } from './retry-after.ts';
import { charsetOf, decode, withoutMark } from './text.ts';

/** Well inside a grant, which has to last for the call's own start too. */
const requestMsMax = 5000;
const defaultLifeSeconds = 300;
const renewalMsMax = 60_000;

const Issued = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.coerce.number().positive().catch(defaultLifeSeconds),
});
/** Only RFC 6749's own words are passed on: anything else could quote a secret. */
const Refusal = z.object({
  error: z.enum([
    'invalid_request',
    'invalid_client',
    'invalid_grant',
    'unauthorized_client',
    'unsupported_grant_type',
    'invalid_scope',
  ]),
});

/** Its message is a code that is safe to record. */
export class NoToken extends Error {
  readonly mayPass: boolean;
  /** Its issuer has asked to be left alone until then. */
  readonly notBefore: number;

  constructor(cause: string | number, mayPass: boolean, notBefore = 0) {
    super(`token_${cause}`);
    this.mayPass = mayPass;
    this.notBefore = notBefore;
  }
}

interface Authorized {
  headers: Record<string, string>;
  /** Set if they hold a token. Call it on a 401, and the next request gets a new one. */
  discard?: () => void;
}

interface Slot {
  token: Promise<string>;
  renewAt: number;
}

async function jsonIn({ headers, body }: Dispatcher.ResponseData): Promise<unknown> {
  const bytes = decompress(Buffer.from(await body.arrayBuffer()), headers['content-encoding']);
  const text = typeof bytes === 'string' ? undefined : decode(bytes, charsetOf(headers['content-type']));
  return text && JSON.parse(withoutMark(text));
}

/** Adds a token to an address's headers, if it needs one. Throws `NoToken`. */
export type Tokens = (address: Omit<Address, 'url'>) => Promise<Authorized>;

export function createTokens(env: Env): Tokens {
  const poolFor = connections(env, { maxResponseSize: limits.responseBytesMax });
  const slots = new Map<string, Slot>();

  async function obtain({ url, headers, body }: TokenRequest, tls?: Tls) {
    const answer = await request(url, {
      dispatcher: poolFor(tls),
      method: 'POST',
      headers: {
        ...headers,
        accept: 'application/json',
        'content-type': 'application/x-www-form-urlencoded',
      },
      body,
      signal: AbortSignal.timeout(requestMsMax),
    }).catch((error: NodeJS.ErrnoException) => {
      throw new NoToken(
        typeof error.code === 'string' ? error.code : 'timeout',
        !(error instanceof NoTunnel) || error.mayPass,
      );
    });
    const { statusCode } = answer;
    const json = await jsonIn(answer).catch(() => null);
    const { data: issued } = Issued.safeParse(json);
    if (statusCode === 200 && issued) return issued;
    const now = Date.now();
    throw new NoToken(
      Refusal.safeParse(json).data?.error ?? statusCode,
      statusCode === 429 || statusCode >= 500,
      now + Math.min(retryAfterMs(answer.headers['retry-after'], now), restMsMax),
    );
  }

  function renew(key: string, oauth2: TokenRequest, tls?: Tls): Slot {
    const askedAt = Date.now();
    const slot: Slot = {
      renewAt: Infinity,
      token: obtain(oauth2, tls).then(({ access_token: token, expires_in: seconds }) => {
        slot.renewAt = askedAt + seconds * 1000 - Math.min(seconds * 250, renewalMsMax);
        return token;
      }),
    };
    // Until then, whoever asks gets the same refusal.
    slot.token.catch((error: unknown) => (slot.renewAt = error instanceof NoToken ? error.notBefore : 0));
    slots.set(key, slot);
    return slot;
  }

  return async ({ headers, oauth2, tls }) => {
    if (!oauth2) return { headers };
    const key = JSON.stringify([oauth2, tls]);
    const known = slots.get(key);
    const slot = known && Date.now() < known.renewAt ? known : renew(key, oauth2, tls);
    return {
      headers: { ...headers, authorization: `Bearer ${await slot.token}` },
      discard: () => void (slot.renewAt = 0),
    };
  };
}
