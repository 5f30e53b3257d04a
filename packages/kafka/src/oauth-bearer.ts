// SASL/OAUTHBEARER (RFC 7628), with tokens from the client credentials grant.
import { ConfigError, type Env, readConfig } from '@secondkey/config';
import { createTokens } from '@secondkey/outbound';
import type { Mechanism } from 'kafkajs';
import { z } from 'zod';

const Extension = z.string().regex(/^(?!auth=)[A-Za-z]+=[!-~]+$/, 'expected NAME=VALUE, with commas between');
const Config = z.object({
  SECONDKEY_KAFKA_TOKEN_URL: z.url({ protocol: /^https?$/ }),
  SECONDKEY_KAFKA_SCOPE: z.string().optional(),
  SECONDKEY_KAFKA_EXTENSIONS: z
    .string()
    .transform((list) => list.split(',').map((extension) => extension.trim()))
    .pipe(z.array(Extension))
    .default([]),
});

/** kafkajs passes a message with its length in front. */
const lengthBytes = 4;

function framed(message: string): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(lengthBytes), Buffer.from(message)]);
  bytes.writeInt32BE(bytes.length - lengthBytes);
  return bytes;
}

/** kafkajs's own does not read the broker's answer, and so takes a refused token for an accepted one. */
export function oauthBearer(
  env: Env,
  client: { username: string; password: string },
  tls: boolean,
): Mechanism {
  const {
    SECONDKEY_KAFKA_TOKEN_URL: url,
    SECONDKEY_KAFKA_SCOPE: scope,
    SECONDKEY_KAFKA_EXTENSIONS: extensions,
  } = readConfig(Config, env);
  const { protocol, hostname } = new URL(url);
  if (tls && protocol === 'http:' && !['localhost', '127.0.0.1', '[::1]'].includes(hostname))
    throw new ConfigError('SECONDKEY_KAFKA_TOKEN_URL needs https, or the secret would travel in the clear.');

  const login = btoa(`${encodeURIComponent(client.username)}:${encodeURIComponent(client.password)}`);
  const form = new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) });
  const oauth2 = { url, headers: { authorization: `Basic ${login}` }, body: form.toString() };
  const authorize = createTokens(env);

  return {
    mechanism: 'oauthbearer',
    authenticationProvider: ({ saslAuthenticate }) => ({
      async authenticate() {
        const token = await authorize({ headers: {}, oauth2 }).catch((cause: Error) => {
          throw new Error(`SECONDKEY_KAFKA_TOKEN_URL gave no access token (${cause.message})`, { cause });
        });
        const message = ['n,,', `auth=${token.headers.authorization}`, ...extensions, '\x01'].join('\x01');
        const refusal = await saslAuthenticate({
          request: { encode: () => framed(message) },
          response: { decode: (bytes) => bytes.subarray(lengthBytes), parse: String },
        });
        if (!refusal) return;
        token.discard?.();
        throw new Error(`the broker refused the access token: ${refusal}`);
      },
    }),
  };
}
