import type { Action, Fate, Principal } from '@secondkey/protocol';
import { QueryClient } from '@tanstack/react-query';
import { type Change, describeFate, finish, forget, keep, keptChanges, newChange } from './changes.ts';
import { noteUnsent } from './unsent.ts';

/** A problem that the gate answered with, or with status 0, no answer at all. */
export class ApiError extends Error {
  readonly status: number;
  readonly code?: string;
  /** What became of a change whose answer was lost. */
  readonly fate?: Fate['is'];

  constructor(status: number, message: string, { code, fate }: Pick<ApiError, 'code' | 'fate'> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.fate = fate;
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

const patienceMs = 15_000;
const askEveryMs = 1000;
/** The gate keeps a fate for longer. Once it has forgotten one, it would say that the request never came. */
const askForMs = 86_400_000;

function signedIn(): string | undefined {
  const me = cache.getQueryData<Principal | null>(['me']);
  return me ? `${me.tenant}/${me.id}` : undefined;
}

/** One request and its answer. Whatever changes something goes through `send`. */
export async function exchange<Answer>(
  method: string,
  path: string,
  body?: unknown,
  id?: string,
): Promise<Answer> {
  // Tabs share a cookie, so the gate is told whose name this one shows.
  const me = path !== '/v1/me' && signedIn();
  const headers = {
    ...(me && { 'secondkey-as': me }),
    ...(id && { 'secondkey-request': id }),
    ...(body !== undefined && { 'content-type': 'application/json' }),
  };
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), method === 'GET' ? 4 * patienceMs : patienceMs);
  const unreachable = (): never => {
    throw new ApiError(0, 'The gate cannot be reached. Check your connection and try again.');
  };
  try {
    const request = { method, headers, body: JSON.stringify(body), signal: silence.signal };
    const response = await fetch(path, request).catch(unreachable);
    const { ok, status } = response;
    if (ok) return (status === 204 ? undefined : await response.json().catch(unreachable)) as Answer;

    if (status === 401 && path.startsWith('/v1/')) cache.setQueryData(['me'], null);
    const { code, detail } = (await response.json().catch(() => ({}))) as { code?: string; detail?: string };
    throw new ApiError(status, inWords(detail) ?? `The gate answered with status ${status}.`, { code });
  } finally {
    clearTimeout(timer);
  }
}

/** Only a refusal in the gate's own words proves that nothing changed. */
const isRefusal = (error: unknown) =>
  error instanceof ApiError &&
  error.status < 500 &&
  error.code !== undefined &&
  error.code !== 'request_spent';

/** The changes that a call in this page's life is still seeing to. */
const attended = new Set<string>();

/** Asks until the gate can say. Gives nothing if the session ends first: it is taken up again at the next sign-in. */
async function settle(change: Change, sender: string | undefined): Promise<Fate | undefined> {
  if (signedIn() === sender) keep({ ...change, isInDoubt: true });
  while (signedIn() === sender) {
    const ageMs = Math.max(0, Date.now() - change.sentAt);
    if (ageMs > askForMs) return { is: 'unknown' };
    const path = `/v1/requests/${change.id}/settle`;
    const fate = await exchange<Fate>('POST', path, { ageMs }).catch(() => undefined);
    if (fate && fate.is !== 'running' && signedIn() === sender) return fate;
    await new Promise((resolve) => setTimeout(resolve, askEveryMs));
  }
  return undefined;
}

/** With `isUnattended`, no form is left to say how it ended, so the shell does. */
function conclude(change: Change, fate: Fate, isUnattended: boolean): void {
  const isDone = fate.is === 'done';
  (isDone ? finish : forget)(change);
  if (isUnattended)
    keep({ ...change, isInDoubt: false, ending: { isDone, words: describeFate(change, fate) } });
}

/** The lost answer, made again from the actions as they now stand. */
async function answerOf({ status, action, items }: Fate & { is: 'done' }): Promise<unknown> {
  const read = (id: string) => get<Action>(`/v1/actions/${id}`);
  if (action) return read(action);
  if (status === 204) return undefined;
  if (!items) throw new Error('The gate keeps no such answer.');
  const voted = items.map(async (item) => (item.problem ? item : { ...item, action: await read(item.id) }));
  return { items: await Promise.all(voted) };
}

async function recover(sent: Change, sender: string | undefined, cause: unknown): Promise<unknown> {
  const fate = await settle(sent, sender);
  if (!fate) throw new ApiError(401, `${sent.what} had no answer. Sign in to learn what became of it.`);
  const words = describeFate(sent, fate);
  try {
    if (fate.is === 'done')
      return await answerOf(fate).catch(() => {
        const lost = 'Its answer was lost, so if that held a token or a link, make another.';
        throw new ApiError(0, fate.action || fate.items ? words : `${words} ${lost}`, { fate: 'done' });
      });
    if (fate.is === 'refused')
      throw new ApiError(fate.problem.status, inWords(fate.problem.detail) ?? words, fate.problem);
    const reason = cause instanceof ApiError && cause.status >= 500 && cause.code ? ` ${cause.message}` : '';
    throw new ApiError(0, words + reason, { fate: fate.is });
  } finally {
    if (signedIn() === sender) conclude(sent, fate, hasLeft(sent));
  }
}

const hasLeft = ({ href }: Change) => href !== location.pathname + location.search;

/**
 * Sends a change once, and never again. If its answer is lost, it asks the gate what became of it, which also bars it
 * from arriving later. `draft` is dropped once the change is known to be done.
 */
export async function send<Answer = void>(
  method: string,
  path: string,
  body?: unknown,
  { draft }: { draft?: string } = {},
): Promise<Answer> {
  const sender = signedIn();
  if (!sender || method === 'GET' || !path.startsWith('/v1/')) return exchange(method, path, body);
  const sent = newChange(method, path, body, draft);
  attended.add(sent.id);
  keep(sent);
  try {
    const answer = await exchange<Answer>(method, path, body, sent.id);
    if (signedIn() === sender) finish(sent);
    return answer;
  } catch (error) {
    if (!isRefusal(error)) return (await recover(sent, sender, error)) as Answer;
    const { status, code = '', message: detail } = error as ApiError;
    if (status === 401 && !signedIn()) noteUnsent(sent.what);
    if (signedIn() === sender && hasLeft(sent))
      conclude(sent, { is: 'refused', problem: { status, code, detail } }, true);
    else forget(sent);
    throw error;
  } finally {
    attended.delete(sent.id);
  }
}

/** `send`, for a caller that has no use for the answer. */
export async function change(...request: Parameters<typeof send>): Promise<void> {
  await send(...request).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.fate === 'done')) throw error;
  });
}

/** Takes up the changes that a reload or the end of a session left open. */
export function resumeChanges(): void {
  for (const open of keptChanges()) {
    if (open.ending || attended.has(open.id)) continue;
    attended.add(open.id);
    void settle(open, signedIn())
      .then((fate) => fate && conclude(open, fate, true))
      .finally(() => attended.delete(open.id));
  }
}

export type Query = Record<string, string | undefined>;

export function get<Answer>(path: string, query: Query = {}): Promise<Answer> {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, value);
  return exchange('GET', search.size > 0 ? `${path}?${search}` : path);
}

export const getItems = async <Item>(path: string, query?: Query) =>
  (await get<{ items: Item[] }>(path, query)).items;
