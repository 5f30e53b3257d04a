import type { Principal } from '@secondkey/protocol';
import { QueryClient } from '@tanstack/react-query';

/** A problem that the gate answered with, or with status 0, no answer at all. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (failures, error) =>
        failures < 2 && error instanceof ApiError && (error.status === 0 || error.status >= 500),
    },
    // A vote made offline must fail now, and not be sent when its voter has walked away.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

const fieldLabels: Record<string, string> = {
  id: 'Name',
  roles: 'Roles',
  tool: 'Tool',
  agent: 'Agent',
  decidedBy: 'Decided by',
  q: 'Search',
};

/** The API names a field as programs know it, such as `roles.1`. */
function inWords(detail: string | undefined): string | undefined {
  const [, name = '', problem] = /^(\w+)[\w.[\]]*: (.*)$/s.exec(detail ?? '') ?? [];
  return Object.hasOwn(fieldLabels, name) ? `Check “${fieldLabels[name]}”: ${problem}` : detail;
}

export async function send<Answer = void>(method: string, path: string, body?: unknown): Promise<Answer> {
  // Tabs share a cookie, so the gate is told whose name this one shows.
  const me = path !== '/v1/me' && cache.getQueryData<Principal | null>(['me']);
  const headers = {
    ...(me && { 'secondkey-as': `${me.tenant}/${me.id}` }),
    ...(body !== undefined && { 'content-type': 'application/json' }),
  };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError(0, 'The gate cannot be reached. Check your connection and try again.');
  });
  if (response.ok) return (response.status === 204 ? undefined : await response.json()) as Answer;

  if (response.status === 401 && path.startsWith('/v1/')) cache.setQueryData(['me'], null);
  const problem = (await response.json().catch(() => ({}))) as { detail?: string };
  throw new ApiError(
    response.status,
    inWords(problem.detail) ?? `The gate answered with status ${response.status}.`,
  );
}

export type Query = Record<string, string | undefined>;

export function get<Answer>(path: string, query: Query = {}): Promise<Answer> {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, value);
  return send('GET', search.size > 0 ? `${path}?${search}` : path);
}

export const getItems = async <Item>(path: string, query?: Query) =>
  (await get<{ items: Item[] }>(path, query)).items;
