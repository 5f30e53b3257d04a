import type { Action } from '@secondkey/protocol';
import { unique } from './names.ts';

export interface Reply<Body = Action> {
  status: number;
  headers: Headers;
  /** A problem has `code` and `detail`. */
  body: Body & { code: string | null; detail?: string };
}

type Args = Record<string, unknown>;
type Subject = Pick<Action, 'id' | 'payloadHash'>;

const waitSeconds = 45;

/** The body of a reply that has to be a success. */
export async function ok<Body>(pending: Promise<Reply<Body>>): Promise<Body> {
  const { status, body } = await pending;
  if (status >= 300) throw new Error(`Expected a success, got ${status}: ${JSON.stringify(body)}`);
  return body;
}

/** One principal's side of the HTTP API. */
export class Client {
  readonly url: string;
  readonly id: string;
  readonly token: string;

  constructor(url: string, id: string, token: string) {
    this.url = url;
    this.id = id;
    this.token = token;
  }

  /** Text and bytes are sent as they are, anything else as JSON. */
  async send<Body = Action>(
    method: string,
    path: string,
    body?: unknown,
    headers = {},
  ): Promise<Reply<Body>> {
    const response = await fetch(`${this.url}${path}`, {
      method,
      headers: {
        authorization: `Bearer ${this.token}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : {} };
  }

  submit(call: unknown, { key = unique('key'), query = '' } = {}): Promise<Reply> {
    return this.send('POST', `/v1/actions${query}`, call, { 'idempotency-key': key });
  }

  /** Gives the action once it is pending or settled. */
  propose(tool: string, args: Args, context?: Args): Promise<Action> {
    return ok(this.submit({ tool, args, context }, { query: `?wait=${waitSeconds}&until=pending` }));
  }

  refund(orderId: string, amount: number, context?: Args): Promise<Action> {
    return this.propose('issue_refund', { orderId, amount }, context);
  }

  read({ id }: Pick<Action, 'id'>, query = ''): Promise<Action> {
    return ok(this.send('GET', `/v1/actions/${id}${query}`));
  }

  settled(action: Pick<Action, 'id'>): Promise<Action> {
    return this.read(action, `?wait=${waitSeconds}`);
  }

  list(query = ''): Promise<{ items: Action[]; nextCursor: string | null }> {
    return ok(this.send<{ items: Action[]; nextCursor: string | null }>('GET', `/v1/actions${query}`));
  }

  /** Posts to one of an action's own routes, such as `cancel` or `claim`. */
  post({ id }: Pick<Action, 'id'>, route: string, body: Args = {}): Promise<Reply> {
    return this.send('POST', `/v1/actions/${id}/${route}`, body);
  }

  approve(action: Subject): Promise<Reply> {
    return this.post(action, 'votes', { decision: 'approve', payloadHash: action.payloadHash });
  }

  reject(action: Subject, comment?: string): Promise<Reply> {
    return this.post(action, 'votes', { decision: 'reject', payloadHash: action.payloadHash, comment });
  }

  edit(action: Action, changes: Args): Promise<Reply> {
    const args = { ...action.args, ...changes };
    return this.post(action, 'votes', { decision: 'edit', payloadHash: action.payloadHash, args });
  }

  /** Gives the function that lifts the halt. */
  async halt(scope: { tool?: string; agent?: string } = {}): Promise<() => Promise<void>> {
    const { id } = await ok(this.send<{ id: string }>('POST', '/v1/halts', { reason: 'a drill', ...scope }));
    return async () => {
      await ok(this.send('DELETE', `/v1/halts/${id}`));
    };
  }

  async addPrincipal(principal: { id: string; kind: 'agent' | 'person' } & Args): Promise<Client> {
    const { token } = await ok(this.send<{ token: string }>('POST', '/v1/principals', principal));
    return new Client(this.url, principal.id, token);
  }

  /** Collects server-sent events until `close`. Resolves once the stream is open. */
  async follow(lastEventId?: string) {
    const closed = new AbortController();
    const response = await fetch(`${this.url}/v1/events`, {
      headers: {
        authorization: `Bearer ${this.token}`,
        ...(lastEventId && { 'last-event-id': lastEventId }),
      },
      signal: closed.signal,
    });
    if (!response.ok || !response.body) throw new Error(`The event stream answered ${response.status}`);
    const events: { id: string; action: Action }[] = [];
    let rest = '';
    const collect = new WritableStream<string>({
      write(chunk) {
        const blocks = (rest + chunk).split('\n\n');
        rest = blocks.pop() ?? '';
        for (const block of blocks) {
          const field = (name: string) => new RegExp(`^${name}: (.*)$`, 'm').exec(block)?.[1] ?? '';
          if (field('event') === 'action')
            events.push({ id: field('id'), action: JSON.parse(field('data')) });
        }
      },
    });
    response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(collect)
      .catch(() => {});
    return { events, close: () => closed.abort() };
  }
}

export type Team = Awaited<ReturnType<typeof addTeam>>;

/** A tenant of its own keeps a test's actions, lists and halts apart from those of tests beside it. */
export async function addTeam(root: Client) {
  const tenant = unique('tenant');
  const person = (id: string, ...roles: string[]) => root.addPrincipal({ id, kind: 'person', roles, tenant });
  const [agent, admin, support, colleague, finance] = await Promise.all([
    root.addPrincipal({ id: 'support-agent', kind: 'agent', tenant }),
    person('team-admin', 'admin'),
    person('support-lead', 'support'),
    person('support-deputy', 'support'),
    person('finance-lead', 'finance'),
  ]);
  return { tenant, agent, admin, support, colleague, finance };
}
