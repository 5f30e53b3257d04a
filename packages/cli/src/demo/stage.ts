import { isDeepStrictEqual } from 'node:util';
import { Action, type JsonObject, showHidden } from '@secondkey/protocol';
import type { Shop } from '../../../../examples/shop/index.ts';
import { supportAgent, type Ticket } from '../../../../examples/support-agent.ts';
import { createApi, route } from '../api.ts';
import type { ClientEnv } from '../dev/embedded-gate.ts';
import type { ExampleTokens } from '../dev/example.ts';

export interface Scene {
  title: string;
  play(stage: Stage): Promise<void>;
}

export type Stage = ReturnType<typeof createStage>;

type Ballot = { decision: 'approve' | 'reject' | 'edit'; comment?: string; args?: JsonObject };

export function say(who: string, what: string): void {
  console.log(`   ${who.padEnd(9)}${showHidden(what)}`);
}

/** Ends the scene as failed unless what was read back is what the scene's title promises. */
export function confirm<Facts>(found: Facts, wanted: Facts): void {
  if (isDeepStrictEqual(found, wanted)) return;
  throw new Error(`expected ${JSON.stringify(wanted)}, but found ${JSON.stringify(found)}`);
}

/** The moves that scenes are made of. Each prints what the gate or the shop answered. */
export function createStage(client: ClientEnv, tokens: ExampleTokens, shop: Shop) {
  const agent = supportAgent(client.SECONDKEY_URL, tokens.SUPPORT_AGENT_TOKEN);
  const reviewer = createApi(client.SECONDKEY_URL, tokens.SUPPORT_LEAD_TOKEN);
  const read = (id: string) => reviewer.get(route`/v1/actions/${id}`, Action);

  return {
    client,

    propose: async (ticket: Ticket): Promise<Action> => {
      const action = await read((await agent.askForRefund(ticket)).id);
      say('agent', `proposes: ${action.summary}`);
      say('gate', `${action.id} is ${action.status}. Policy said ${action.verdict}: ${action.reason}`);
      return action;
    },

    vote: async ({ id, payloadHash }: Action, ballot: Ballot): Promise<void> => {
      const details = [ballot.args && JSON.stringify(ballot.args), ballot.comment && `“${ballot.comment}”`];
      say('reviewer', [`votes ${ballot.decision}`, ...details].filter(Boolean).join(' '));
      await reviewer.post(route`/v1/actions/${id}/votes`, Action, { body: { ...ballot, payloadHash } });
    },

    /** The action at which the agent's wait ends. After an edit it is another one. */
    outcome: async (action: Action): Promise<Action> => {
      const { id, message } = await agent.outcome(action);
      say('agent', `is told: ${message}`);
      return read(id);
    },

    /** Counts from now on what the shop is asked, and what it pays. */
    watchShop: () => {
      const before = shop.ledger();
      return () => {
        const { calls, refunds } = shop.ledger();
        const seen = {
          calls: calls.length - before.calls.length,
          paidCents: refunds.slice(before.refunds.length).map(({ cents }) => cents),
        };
        const paid = seen.paidCents.map((cents) => `$${(cents / 100).toFixed(2)}`).join(' and ');
        say(
          'shop',
          `was called ${seen.calls} ${seen.calls === 1 ? 'time' : 'times'} and paid ${paid || 'nothing'}`,
        );
        return seen;
      };
    },
  };
}
