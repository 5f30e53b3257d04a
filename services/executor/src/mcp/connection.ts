import { isDeepStrictEqual } from 'node:util';
import { Client, ProtocolError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Env } from '@secondkey/config';
import { createFetch, createTokens, NoToken, type Tokens } from '@secondkey/outbound';
import type { Server } from '@secondkey/policy-file';
import { z } from 'zod';
import { version } from '../../../../package.json';
import { withToken } from './access.ts';
import { keepDigitsOverHttp, keepDigitsOverStdio } from './digits.ts';
import { disconnect } from './session.ts';

/** A longer message ends the connection, so this is far above what is kept of a result. */
const messageBytesMax = 64 * 2 ** 20;
const pagesMax = 100;
const complaintLengthMax = 2000;

/** The SDK's own schema would refuse the whole list over one tool. */
const Page = z.looseObject({
  tools: z.array(z.looseObject({ name: z.unknown() })),
  nextCursor: z.string().nullish(),
});
export type Listed = z.infer<typeof Page>['tools'][number];

/** A server's own log could quote arguments, so it goes nowhere unless `onLog` wants it. */
export async function connect(
  server: Server,
  env: Env,
  tokens: Tokens,
  onLog?: (text: string) => void,
): Promise<Client> {
  const place = server.locate(env);
  const transport =
    'url' in place
      ? new StreamableHTTPClientTransport(new URL(place.url), {
          fetch: keepDigitsOverHttp(await withToken(createFetch(env, place.tls), place, tokens)),
          requestInit: { headers: place.headers, redirect: 'error' },
        })
      : new StdioClientTransport({
          ...place,
          maxBufferSize: messageBytesMax,
          stderr: onLog ? 'pipe' : 'ignore',
        });
  if ('stderr' in transport) {
    keepDigitsOverStdio(transport, messageBytesMax);
    transport.stderr?.on('data', (chunk) => onLog?.(String(chunk)));
  }
  // Answering a request for more input would send the call a second time.
  const options = { versionNegotiation: { mode: 'auto' }, inputRequired: { autoFulfill: false } } as const;
  const client = new Client({ name: 'secondkey', version }, options);
  await client.connect(transport, { timeout: server.timeoutMs }).catch(async (error: unknown) => {
    await transport.close();
    throw error;
  });
  return client;
}

/**
 * Only a missing cursor ends the list: an empty one is a cursor too. Some servers write it for "no more", and those
 * then refuse it or give a page again.
 */
export async function listOn(client: Client, { timeoutMs }: Server): Promise<Listed[]> {
  const pages: Listed[][] = [];
  let cursor: string | undefined;
  while (pages.length < pagesMax) {
    const params = cursor === undefined ? {} : { cursor };
    const page = await client
      .request({ method: 'tools/list', params }, Page, { timeout: timeoutMs })
      .catch((error: unknown) => {
        if (cursor !== '' || !(error instanceof ProtocolError)) throw error;
      });
    if (!page || (cursor === '' && pages.some((tools) => isDeepStrictEqual(tools, page.tools))))
      return pages.flat();
    pages.push(page.tools);
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined) return pages.flat();
  }
  throw new Error(`its list has over ${pagesMax} pages`);
}

/** What a server offers now. An error ends with what the server itself had to say. */
export async function listTools(server: Server, env: Env): Promise<Listed[]> {
  let log = '';
  try {
    const client = await connect(
      server,
      env,
      createTokens(env),
      (text) => (log = (log + text).slice(-complaintLengthMax)),
    );
    return await listOn(client, server).finally(() => disconnect(client));
  } catch (error) {
    if (error instanceof NoToken)
      throw new Error(`the tokenUrl of its credentials gave no token (${error.message})`, { cause: error });
    const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const said = log.trim() && `\nIt said:\n${log.trim()}`;
    throw new Error(`${message}${cause?.code ? ` (${cause.code})` : ''}${said}`, { cause: error });
  }
}
