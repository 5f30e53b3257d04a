import { once } from 'node:events';
import * as http from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * As much of `fetch` as a request with a JSON answer needs. Node's own takes longer to load than Node takes to
 * start, and a hook is a new process each time.
 */
export const plainFetch = (async (url: URL, { body, ...init }: http.RequestOptions & { body?: string }) => {
  const { request } = url.protocol === 'https:' ? await import('node:https') : http;
  const [response] = (await once(request(url, init).end(body), 'response')) as [http.IncomingMessage];
  const { statusCode: status = 0, headers } = response;
  return { status, ok: status < 300, headers: new Map(Object.entries(headers)), json: () => json(response) };
}) as unknown as typeof fetch;
