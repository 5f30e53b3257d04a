import { X509Certificate } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';
import { ConfigError, type Env, readConfig } from '@secondkey/config';
import type { KafkaConfig, SASLOptions } from 'kafkajs';
import { z } from 'zod';
import { oauthBearer } from './oauth-bearer.ts';

const Config = z.object({
  SECONDKEY_KAFKA_TLS: z.stringbool().optional(),
  SECONDKEY_KAFKA_CA: z.string().optional(),
  SECONDKEY_KAFKA_CERT: z.string().optional(),
  SECONDKEY_KAFKA_KEY: z.string().optional(),
  SECONDKEY_KAFKA_USERNAME: z.string().optional(),
  SECONDKEY_KAFKA_PASSWORD: z.string().optional(),
  SECONDKEY_KAFKA_MECHANISM: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['scram-sha-512', 'scram-sha-256', 'plain', 'oauthbearer']))
    .default('scram-sha-512'),
});

/** Any credential turns TLS on, so that a password travels in the clear only if that is asked for. */
export function kafkaSecurity(env: Env): { secureContext?: SecureContext; sasl?: KafkaConfig['sasl'] } {
  const {
    SECONDKEY_KAFKA_CA: ca,
    SECONDKEY_KAFKA_CERT: cert,
    SECONDKEY_KAFKA_KEY: key,
    SECONDKEY_KAFKA_USERNAME: username,
    SECONDKEY_KAFKA_PASSWORD: password,
    SECONDKEY_KAFKA_MECHANISM: mechanism,
    SECONDKEY_KAFKA_TLS: tls = Boolean(ca ?? cert ?? username),
  } = readConfig(Config, env);
  if (!username !== !password)
    throw new ConfigError('Set both SECONDKEY_KAFKA_USERNAME and SECONDKEY_KAFKA_PASSWORD, or neither.');
  if (!cert !== !key)
    throw new ConfigError('Set both SECONDKEY_KAFKA_CERT and SECONDKEY_KAFKA_KEY, or neither.');
  if (!tls && (ca ?? cert))
    throw new ConfigError('SECONDKEY_KAFKA_TLS is off, so the certificates would not be used.');

  if (mechanism === 'oauthbearer' ? !username : env.SECONDKEY_KAFKA_TOKEN_URL)
    throw new ConfigError(
      "To sign in with a token, set SECONDKEY_KAFKA_MECHANISM=oauthbearer, with the client's id and secret in SECONDKEY_KAFKA_USERNAME and _PASSWORD.",
    );

  const account = username && password ? { username, password } : undefined;
  const sasl =
    account &&
    (mechanism === 'oauthbearer'
      ? oauthBearer(env, account, tls)
      : ({ mechanism, ...account } as SASLOptions));
  if (!tls) return { sasl };
  try {
    // Node would take any text as a CA, and then trust no broker.
    if (ca) new X509Certificate(ca).toString();
    return { sasl, secureContext: createSecureContext({ ca, cert, key }) };
  } catch (cause) {
    throw new ConfigError(
      `SECONDKEY_KAFKA_CA, _CERT and _KEY take PEM text; for a path, add _FILE to the name. ${(cause as Error).message}`,
      { cause },
    );
  }
}
