import type {
  Action,
  Context,
  JsonObject,
  Look,
  Outcome,
  Principal,
  Remembered,
  Status,
  ToolInfo,
  Trace,
} from '@secondkey/protocol';
import { SecondkeyError } from './error.ts';
import { type ActionEvent, type EventOptions, followEvents } from './events.ts';
import { countdown, sleep } from './time.ts';
import { type ClientOptions, type Request, Transport } from './transport.ts';

export interface Call<Args = JsonObject> {
  tool: string;
  args: Args;
  context?: Context;
}

export interface Abortable {
  signal?: AbortSignal;
}

export interface WaitOptions extends Abortable {
  /** When this time is up, the action is given as it then stands. */
  waitMs?: number;
  /** Also stop waiting once a person has been asked. */
  until?: 'pending';
}

export interface ProposeOptions extends WaitOptions {
  /** The same key and call always give the same action. See `callKey`. */
  key: string;
  /** W3C trace context, as OpenTelemetry's `propagation.inject` writes it. The gate drops an invalid one. */
  trace?: Partial<Trace>;
  /** Claims a `run: agent` call in the same request if it can run at once. The action then has a `grant`. */
  nonce?: string;
}

export interface ListFilter extends Abortable {
  status?: Status[];
  tool?: string;
  agent?: string;
  /** Words to find. */
  q?: string;
  /** An RFC 3339 time or a date, on the time proposed. */
  from?: string;
  to?: string;
  decidedBy?: string;
  runId?: string;
  /** A verdict that was observed and not enforced, and the rule that gave it. */
  observed?: 'ask' | 'block';
  observedRule?: string;
  /** Puts the calls that left marks first. With `runId`, that is a whole run as reviewers see it. */
  order?: 'marks';
  awaiting?: 'me';
  limit?: number;
  cursor?: string;
}

export type Ballot = { comment?: string } & (
  | { decision: 'approve' | 'reject' }
  /** With `remember`, it stands for later calls as the action's `rememberable` says. */
  | { decision: 'approve'; remember?: boolean }
  /** Stands for the empty seats, where policy allows it. */
  | { decision: 'approve'; emergency: true; comment: string }
  | { decision: 'edit'; args: JsonObject }
);

export type Voted = { id: string } & (
  | { action: Action; problem?: never }
  | { action?: never; problem: { status: number; code: string; detail: string } }
);

interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export type Claimed = Action & { grant: { statement: string; expiresAt: string } };

export interface Report {
  nonce: string;
  outcome: Outcome;
  result?: unknown;
}

export const defaultWaitMs = 5 * 60_000;
/** A gate that is shutting down answers at once, and must not be asked in a tight loop. */
const pollGapMs = 100;

/** A typed client of the HTTP API. Methods reject with a `SecondkeyError`, or with their signal's reason. */
export class Secondkey {
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    this.#transport = new Transport(options);
  }

  /** Get-or-create. With `waitMs`, it goes on as `wait` does. */
  async propose(
    { tool, args, context }: Call,
    { key, trace, nonce, waitMs = 0, until, signal }: ProposeOptions,
  ): Promise<Action | Claimed> {
    if (!/^[ -~]{1,255}$/.test(key ?? '')) {
      throw new SecondkeyError(
        'invalid_request',
        'key: use 1 to 255 printable ASCII characters, as callKey gives.',
      );
    }
    const timeLeft = countdown(waitMs);
    const action = await this.#transport.send<Action>({
      method: 'POST',
      path: '/actions',
      query: { until },
      // Quoted, so that the key's own spaces and quotes survive.
      headers: {
        'idempotency-key': JSON.stringify(key),
        ...traceHeaders(trace),
        ...(nonce && isHeaderSafe(nonce) && { 'secondkey-nonce': nonce }),
      },
      body: { tool, args, context },
      waitMs,
      signal,
    });
    return 'grant' in action ? action : this.#follow(action, timeLeft, { until, signal });
  }

  /** What policy would like to know of the caller's disk before this call is proposed. Nothing is stored. */
  look({ tool, args, context }: Call, { signal }: Abortable = {}): Promise<Look> {
    return this.#transport.send({ method: 'POST', path: '/look', body: { tool, args, context }, signal });
  }

  /** Waits, for five minutes by default, until the action has settled. If it is superseded, gives its successor. */
  async wait(id: string, { waitMs = defaultWaitMs, until, signal }: WaitOptions = {}): Promise<Action> {
    const timeLeft = countdown(waitMs);
    return this.#follow(await this.#read(id, { waitMs, until, signal }), timeLeft, { until, signal });
  }

  get(id: string, { signal }: Abortable = {}): Promise<Action> {
    return this.#read(id, { signal });
  }

  list({ signal, status, ...filter }: ListFilter = {}): Promise<Page<Action>> {
    return this.#get('/actions', signal, { ...filter, status: status?.join() });
  }

  /** Votes on the payload that was shown. It is sent once: after `unreachable`, read the action. */
  vote(
    { id, payloadHash }: Pick<Action, 'id' | 'payloadHash'>,
    ballot: Ballot,
    { signal }: Abortable = {},
  ): Promise<Action> {
    return this.#post(id, 'votes', { body: { ...ballot, payloadHash }, once: true, signal });
  }

  /** Up to 200 votes, each on the payload that was shown and with an answer of its own. They are sent once. */
  async voteMany(
    actions: readonly Pick<Action, 'id' | 'payloadHash'>[],
    ballot: { decision: 'approve' | 'reject'; comment?: string },
    { signal }: Abortable = {},
  ): Promise<Voted[]> {
    const body = { votes: actions.map(({ id, payloadHash }) => ({ ...ballot, id, payloadHash })) };
    const request = { method: 'POST', path: '/votes', body, once: true, signal } as const;
    return (await this.#transport.send<{ items: Voted[] }>(request)).items;
  }

  /** The remembered approvals in force, newest first. An agent sees its own. */
  remembered({ signal, ...query }: Pick<ListFilter, 'limit' | 'cursor' | 'signal'> = {}) {
    return this.#get<Page<Remembered>>('/remembered', signal, query);
  }

  /** Ends a remembered approval. One that has already ended is `not_found`. */
  async revoke(id: string, { signal }: Abortable = {}): Promise<void> {
    if (!/^\w+$/.test(id))
      throw new SecondkeyError('invalid_request', "This is not a remembered approval's id.");
    await this.#transport.send({ method: 'DELETE', path: `/remembered/${id}`, signal });
  }

  cancel(id: string, { comment, signal }: Abortable & { comment?: string } = {}): Promise<Action> {
    return this.#post(id, 'cancel', { body: { comment }, signal });
  }

  claim(id: string, nonce: string, { signal }: Abortable = {}): Promise<Claimed> {
    return this.#post(id, 'claim', { body: { nonce }, signal });
  }

  report(id: string, report: Report, { signal }: Abortable = {}): Promise<Action> {
    return this.#post(id, 'result', { body: report, signal });
  }

  me({ signal }: Abortable = {}): Promise<Principal> {
    return this.#get('/me', signal);
  }

  async tools({ signal }: Abortable = {}): Promise<ToolInfo[]> {
    return (await this.#get<{ items: ToolInfo[] }>('/tools', signal)).items;
  }

  /** Every change to the actions that the caller can see, as a full snapshot. */
  events(options: EventOptions = {}): AsyncGenerator<ActionEvent> {
    return followEvents(this.#transport, options);
  }

  async #follow(first: Action, timeLeft: () => number, { until, signal }: WaitOptions): Promise<Action> {
    let action = first;
    while (action.supersededBy || (timeLeft() > 0 && !isSettled(action) && action.status !== until)) {
      if (!action.supersededBy) await sleep(Math.min(pollGapMs, timeLeft()), signal);
      action = await this.#read(action.supersededBy ?? action.id, { waitMs: timeLeft(), until, signal });
    }
    return action;
  }

  async #read(id: string, { waitMs, until, signal }: WaitOptions): Promise<Action> {
    return this.#transport.send({ method: 'GET', path: pathOf(id), query: { until }, waitMs, signal });
  }

  #get<Answer>(path: string, signal?: AbortSignal, query?: Request['query']): Promise<Answer> {
    return this.#transport.send({ method: 'GET', path, query, signal });
  }

  async #post<Answer>(id: string, route: string, request: Partial<Request>): Promise<Answer> {
    return this.#transport.send({ ...request, method: 'POST', path: `${pathOf(id)}/${route}` });
  }
}

export const isClaimable = ({ status, runBy }: Action) => status === 'approved' && runBy === 'agent';

const isSettled = (action: Action) => action.final || action.status === 'unknown' || isClaimable(action);

/** Any other nonce is left for the claim. */
const isHeaderSafe = (nonce: string) => /^[!-~]{16,128}$/.test(nonce);

/** Leaves out what `fetch` would refuse, so that a bad trace cannot fail a proposal. */
function traceHeaders({ traceparent, tracestate }: Partial<Trace> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries({ traceparent, tracestate }).flatMap(([name, value = '']) =>
      /^[\t -~]{1,4096}$/.test(value) ? [[name, value]] : [],
    ),
  );
}

function pathOf(id: string): string {
  if (!/^\w+$/.test(id)) throw new SecondkeyError('invalid_request', "This is not an action's id.");
  return `/actions/${id}`;
}
