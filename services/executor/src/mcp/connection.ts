import { isDeepStrictEqual } from 'node:util';
import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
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

const lists = {
  tool: { method: 'tools/list', key: 'tools' },
  resource: { method: 'resources/list', key: 'resources' },
  template: { method: 'resources/templates/list', key: 'resourceTemplates' },
  prompt: { method: 'prompts/list', key: 'prompts' },
} as const;

/** The SDK's own schema would refuse the whole list over one tool. */
const Page = z.looseObject({ nextCursor: z.string().nullish() });
const Items = z.array(z.looseObject({ name: z.unknown() }));
export type Listed = z.infer<typeof Items>[number];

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
export async function listOn(
  client: Client,
  { timeoutMs }: Server,
  kind: keyof typeof lists = 'tool',
): Promise<Listed[]> {
  const { method, key } = lists[kind];
  const pages: Listed[][] = [];
  let cursor: string | undefined;
  while (pages.length < pagesMax) {
    const params = cursor === undefined ? {} : { cursor };
    const page = await client
      .request({ method, params }, Page, { timeout: timeoutMs })
      .catch((error: unknown) => {
        if (cursor !== '' || !(error instanceof ProtocolError)) throw error;
      });
    if (!page) return pages.flat();
    const items = Items.parse(page[key]);
    if (cursor === '' && pages.some((earlier) => isDeepStrictEqual(earlier, items))) return pages.flat();
    pages.push(items);
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined) return pages.flat();
  }
  throw new Error(`its list has over ${pagesMax} pages`);
}

export type Listing = Record<keyof typeof lists, Listed[]>;

/** A server may have resources and know nothing of templates, or have no tools at all. */
async function listAllOn(client: Client, server: Server, onGap?: (why: string) => void): Promise<Listing> {
  const { tools, resources, prompts } = client.getServerCapabilities() ?? {};
  const offered = (kind: keyof typeof lists) =>
    listOn(client, server, kind).catch((error: Error) => {
      if (error instanceof ProtocolError && error.code === Number(ProtocolErrorCode.MethodNotFound))
        return [];
      onGap?.(`${lists[kind].method} failed: ${error.message}`);
      return undefined;
    });
  const tool = tools || !(resources || prompts) ? await listOn(client, server) : [];
  const resource = resources && (await offered('resource'));
  // A template could reach a resource that is not known to be closed.
  const template = resource && (await offered('template'));
  const prompt = prompts && (await offered('prompt'));
  return { tool, resource: resource ?? [], template: template ?? [], prompt: prompt ?? [] };
}

/** What a server offers now. An error ends with what the server itself had to say. */
export async function listTools(server: Server, env: Env, onGap?: (why: string) => void): Promise<Listing> {
  let log = '';
  try {
    const client = await connect(
      server,
      env,
      createTokens(env),
      (text) => (log = (log + text).slice(-complaintLengthMax)),
    );
    return await listAllOn(client, server, onGap).finally(() => disconnect(client));
  } catch (error) {
    if (error instanceof NoToken)
      throw new Error(`the tokenUrl of its credentials gave no token (${error.message})`, { cause: error });
    const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const said = log.trim() && `\nIt said:\n${log.trim()}`;
    throw new Error(`${message}${cause?.code ? ` (${cause.code})` : ''}${said}`, { cause: error });
  }
}
