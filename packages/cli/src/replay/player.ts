import { Action, type Context, randomHex } from '@secondkey/protocol';
import { z } from 'zod';
import { type Api, createApi, route } from '../api.ts';
import type { ClientEnv } from '../dev/embedded-gate.ts';

const waitSeconds = 60;

/** An agent that claims and reports each call without running it, and reviewers who approve whatever they are asked. */
export async function createPlayer({ SECONDKEY_URL: url, SECONDKEY_TOKEN }: ClientEnv) {
  const admin = createApi(url, SECONDKEY_TOKEN);
  async function add(id: string, kind: string, roles: string[]): Promise<Api> {
    const { token } = await admin.post('/v1/principals', z.object({ token: z.string() }), {
      body: { id, kind, roles },
    });
    return createApi(url, token);
  }
  const agent = await add('agent', 'agent', []);
  const reviewers = new Map<string, Promise<Api>>();

  /** The nth person, with a role for every seat. */
  function reviewerFor({ asks, votes }: Action): Promise<Api> {
    const roles = [...new Set(asks.flatMap(({ seats }) => seats.flat()))].sort();
    const key = `${votes.length} ${roles.join()}`;
    const reviewer = reviewers.get(key) ?? add(`reviewer-${reviewers.size}`, 'person', roles);
    reviewers.set(key, reviewer);
    return reviewer;
  }

  /** Gives the action as its verdict left it. */
  return async function play(command: string, context: Context): Promise<Action> {
    const judged = await agent.post('/v1/actions', Action, {
      query: { wait: waitSeconds, until: 'pending' },
      headers: { 'idempotency-key': randomHex() },
      body: { tool: 'Bash', args: { command }, context },
    });
    const { id, payloadHash, rememberable } = judged;
    let action = judged;
    while (action.status === 'pending') {
      const body = { decision: 'approve', payloadHash, remember: rememberable !== undefined };
      action = await (await reviewerFor(action)).post(route`/v1/actions/${id}/votes`, Action, { body });
    }
    if (action.status !== 'approved') return judged;
    const nonce = randomHex();
    await agent.post(route`/v1/actions/${id}/claim`, z.unknown(), { body: { nonce } });
    await agent.post(route`/v1/actions/${id}/result`, z.unknown(), { body: { nonce, outcome: 'executed' } });
    return judged;
  };
}
