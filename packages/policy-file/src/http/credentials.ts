import { createSecureContext } from 'node:tls';
import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import { compileTexts } from '../template.ts';
import { parametersOf } from './form.ts';
import type { CredentialsEntry } from './format.ts';
import { checkHeaders, compileHeaders, fillHeaders } from './headers.ts';
import { checkUrl, compileUrl, fillUrl } from './url.ts';

const noArguments = { additionalProperties: false };

export type Tls = NonNullable<CredentialsEntry['tls']>;

/** The request that gets an access token. */
export interface TokenRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** What a request needs in order to be let in. Never logged, hashed or stored. */
export interface Secrets {
  headers: Record<string, string>;
  parameters: string[];
  oauth2?: TokenRequest;
  tls?: Tls;
}

export interface Credentials {
  written: CredentialsEntry;
  /** Throws unless the environment makes them usable. */
  check(env: Env): void;
  read(env: Env): Secrets;
}

const basic = (username: string, password = '') =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

function compileOAuth2(entry: NonNullable<CredentialsEntry['oauth2']>, place: Place) {
  const { tokenUrl, clientAuth = 'basic', params = {}, ...client } = entry;
  const url = compileUrl(tokenUrl, noArguments, place.at('tokenUrl'));
  const [readClient, readParams] = [compileTexts(client, place), compileTexts(params, place.at('params'))];
  return (env: Env): TokenRequest => {
    checkUrl(url, env);
    const { clientId, clientSecret, scope } = readClient(env);
    const form = new URLSearchParams({
      grant_type: 'client_credentials',
      ...(scope && { scope }),
      ...readParams(env),
    });
    const headers: Record<string, string> = {};
    if (clientSecret && clientAuth === 'basic') {
      // RFC 6749, section 2.3.1.
      headers.authorization = basic(encodeURIComponent(clientId), encodeURIComponent(clientSecret));
    } else {
      form.set('client_id', clientId);
      if (clientSecret) form.set('client_secret', clientSecret);
    }
    return { url: fillUrl(url, {}, env), headers, body: form.toString() };
  };
}

export function compileCredentials(written: CredentialsEntry, place: Place): Credentials {
  const headers = compileHeaders(written.headers ?? {}, noArguments, place.at('headers'));
  const authorizers = [written.basic, written.oauth2, headers.find(({ name }) => name === 'authorization')];
  if (authorizers.filter(Boolean).length > 1)
    throw place.error('can have only one of basic, oauth2 and an Authorization header');
  if (Boolean(written.tls?.cert) !== Boolean(written.tls?.key))
    throw place.at('tls').error('needs both cert and key');

  const query = compileTexts(written.query ?? {}, place.at('query'));
  const user = written.basic && compileTexts(written.basic, place.at('basic'));
  const oauth2 = written.oauth2 && compileOAuth2(written.oauth2, place.at('oauth2'));
  const tls = written.tls && compileTexts(written.tls, place.at('tls'));

  function read(env: Env): Secrets {
    const account = user?.(env);
    return {
      headers: {
        ...fillHeaders(headers, {}, env),
        ...(account && { authorization: basic(account.username, account.password) }),
      },
      parameters: Object.entries(query(env)).flatMap(([name, value]) => parametersOf(name, value)),
      oauth2: oauth2?.(env),
      tls: tls?.(env),
    };
  }

  function check(env: Env): void {
    checkHeaders(headers, env);
    const pems = read(env).tls;
    if (user?.(env).username.includes(':')) throw place.at('basic', 'username').error('cannot hold a colon');
    for (const key of ['cert', 'key', 'ca'] as const) {
      if (pems?.[key] === undefined || pems[key].includes('-----BEGIN ')) continue;
      throw place.at('tls', key).error('is not PEM text. For a file, set its variable as NAME_FILE');
    }
    try {
      if (pems) createSecureContext(pems);
    } catch (error) {
      throw place.at('tls').error(`cannot be used: ${(error as NodeJS.ErrnoException).code}`);
    }
  }

  return { written, check, read };
}
