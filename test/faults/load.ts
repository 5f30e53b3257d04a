import { setMaxListeners } from 'node:events';
import { pause, persist } from '@secondkey/async';
import { type Action, generateKey, isSettled, signingKey } from '@secondkey/protocol';
import { request } from 'undici';
import type { Variables } from '../../packages/stack/src/environments.ts';
import { ProposalPublisher } from '../../packages/sdk/src/kafka/proposals.ts';
import { type Errand, followersOf, type Step } from './errands.ts';

/** An errand, with what the gate has said about it. */
export interface Trace extends Errand {
  startedAt: number;
  /** Set once the proposal has been acknowledged. */
  id?: string;
  /** When the last vote was first sent, or else the proposal. No effect may be older. */
  decidedAt?: number;
  /** When the call was first approved anew, after it had been asked again. */
  decidedAgainAt?: number;
  /** Votes that were answered with a success. */
  counted: { id: string; by: string; decision: string }[];
  /** How the agent heard that it ended. */
  told?: Pick<Action, 'id' | 'status'> & { at: number };
  error?: string;
}

const agentCount = 8;
const waitSeconds = 10;
/** Shorter than a pause, so that a request to a frozen copy is repeated at the other and then runs twice. */
const patienceMs = 14_000;

/** Agents and reviewers who repeat each request until it has a clear answer. */
export class Load {
  readonly traces: Trace[] = [];
  underWay = 0;
  readonly #env: Variables;
  readonly #stopping = new AbortController();
  readonly #tokens = new Map<string, string>();
  readonly #publishers: ProposalPublisher[] = [];

  constructor(env: Variables) {
    this.#env = env;
    setMaxListeners(0, this.#stopping.signal);
  }

  async open(): Promise<void> {
    const { SECONDKEY_TOKEN, SECONDKEY_DEPLOYMENT: deployment, SECONDKEY_KAFKA_BROKERS } = this.#env;
    this.#tokens.set('admin', SECONDKEY_TOKEN);
    const add = async (id: string, principal: object) => {
      const { body } = await this.#send<{ token: string }>('admin', '/v1/principals', { id, ...principal });
      this.#tokens.set(id, body.token);
    };
    for (const role of ['support', 'finance']) await add(role, { kind: 'person', roles: [role] });
    for (let index = 0; index < agentCount; index++) {
      const [agent, privateKey] = [`agent-${index}`, generateKey()];
      const kafka = { brokers: SECONDKEY_KAFKA_BROKERS.split(',') };
      this.#publishers.push(new ProposalPublisher({ kafka, deployment, agent, privateKey }));
      await add(agent, { kind: 'agent', keys: [signingKey(privateKey).publicKey] });
    }
  }

  start(errand: Errand, agent = this.traces.length % agentCount): void {
    void this.#run(errand, agent);
  }

  #run(errand: Errand, agent: number): Promise<unknown> {
    const trace: Trace = { ...errand, startedAt: Date.now(), counted: [] };
    this.underWay++;
    this.traces.push(trace);
    return this.#carryOut(trace, agent)
      .catch((error: Error) => {
        if (!this.#stopping.signal.aborted) trace.error = error.message;
      })
      .finally(() => this.underWay--);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#publishers.map((publisher) => publisher.close()));
  }

  async #carryOut(trace: Trace, index: number): Promise<void> {
    const agent = `agent-${index}`;
    const take = (step: Step) => this.#run({ ...step, kind: 'step', via: trace.via }, index);
    await Promise.all(trace.first?.map(take) ?? []);
    if (trace.votes.length === 0 || trace.kind === 'follower' || trace.kind === 'routine')
      trace.decidedAt = Date.now();
    const id = (trace.id = await this.#propose(trace, index));

    let action = await this.#await(agent, id, trace.votes.length > 0);
    if (trace.meanwhile) await take(trace.meanwhile);
    await this.#review(trace, action);
    if (!isSettled(action)) action = await this.#await(agent, id);
    while (action.supersededBy && action.code === 'asked_again') {
      const again = await this.#await(agent, action.supersededBy, true);
      if (action.moved) {
        trace.decidedAgainAt = Date.now();
        const ballot = { decision: 'approve', payloadHash: again.payloadHash };
        await this.#send('support', `/v1/actions/${again.id}/votes`, ballot, { allow: [403, 409] });
      } else {
        // Its tool has changed, perhaps before anyone had voted.
        await this.#review(trace, again);
      }
      action = await this.#await(agent, again.id);
    }
    if (action.supersededBy) action = await this.#await(agent, action.supersededBy);
    trace.told = { id: action.id, status: action.status, at: Date.now() };

    const [remembered] = action.votes.flatMap(({ rememberedAs = [] }) => rememberedAs);
    // A revocation whose answer was lost finds nothing the second time.
    if (trace.kind === 'revoked')
      await this.#send('support', `/v1/remembered/${remembered}`, undefined, {
        method: 'DELETE',
        allow: [404],
      });
    if (trace.votes.some(({ remember }) => remember))
      for (const each of followersOf(trace)) this.start(each, index);
  }

  async #review(trace: Trace, { id, status, payloadHash }: Action): Promise<void> {
    for (const vote of status === 'pending' ? trace.votes : []) {
      const { by, ...choice } = vote;
      if (vote === trace.votes.at(-1)) trace.decidedAt = Date.now();
      const ballot = { ...choice, payloadHash };
      // A vote whose answer was lost may be refused the second time. How the action ends shows if it counted.
      const answer = await this.#send(by, `/v1/actions/${id}/votes`, ballot, { allow: [403, 409] });
      if (answer.status === 200) trace.counted.push({ id, by, decision: vote.decision });
    }
  }

  async #propose({ via, tool, args, context, name: key }: Errand, index: number): Promise<string> {
    if (via === 'http')
      return (await this.#send(`agent-${index}`, '/v1/actions', { tool, args, context }, { key })).body.id;
    const { signal } = this.#stopping;
    return persist(
      () => this.#publishers[index].propose({ tool, args, context }, { key, signal }),
      signal,
      () => {},
    );
  }

  async #await(agent: string, id: string, untilPending = false): Promise<Action> {
    const path = `/v1/actions/${id}?wait=${waitSeconds}${untilPending ? '&until=pending' : ''}`;
    for (let misses = 0; ; ) {
      // A proposal that is still in Kafka is not yet an action.
      const { status, body } = await this.#send(agent, path, undefined, { allow: [404] });
      if (status === 404) await pause(Math.min(100 * 2 ** misses++, 3000), this.#stopping.signal);
      else if (isSettled(body) || (untilPending && body.status === 'pending')) return body;
    }
  }

  async #send<Body = Action>(
    as: string,
    path: string,
    json?: object,
    { key = '', method = json ? 'POST' : 'GET', allow = [] as number[] } = {},
  ) {
    const { signal } = this.#stopping;
    const attempt = async () => {
      signal.throwIfAborted();
      const { statusCode: status, body } = await request(this.#env.SECONDKEY_URL + path, {
        method,
        headers: {
          authorization: `Bearer ${this.#tokens.get(as)}`,
          ...(json && { 'content-type': 'application/json' }),
          ...(key && { 'idempotency-key': key }),
        },
        body: JSON.stringify(json),
        headersTimeout: patienceMs,
      });
      const answer = { status, body: JSON.parse((await body.text()) || 'null') as Body };
      if (status === 429 || status >= 500) throw new Error(`answered ${status}`);
      return answer;
    };
    const answer = await persist(attempt, signal, () => {});
    if (answer.status < 300 || allow.includes(answer.status)) return answer;
    throw new Error(`${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
  }
}
