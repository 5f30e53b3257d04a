import { expect, it } from 'vitest';
import { voteOf } from '../src/reviews/voting.ts';
import { scene } from './world.ts';

const plain = { rule: 'review', seats: [['support']] };
const chat = { ...plain, chat: true };
const answer = (more) => ({ data: { summary: 'A refund', asks: [], history: [], ...more } });

// The stored verdict allows a chat, as an earlier release's did whatever the message left out.
it.each([
  ['finds it shown whole', answer({ asks: [chat] }), 'approved'],
  ['finds it shown whole for a rule about history', answer({ history: [{ ask: chat }] }), 'approved'],
  ['finds a part left out', answer({ asks: [plain] }), 'pending'],
  ['sums it up in other words than the message has', answer({ asks: [chat], summary: 'More' }), 'pending'],
  ['no longer has the rule', answer(), 'pending'],
  ['does not answer', new Error('down'), 'pending'],
])('an approval from a chat, where policy now %s', async (_how, now, status) => {
  const { world, run, open, action, support } = scene();
  const id = open({ asks: [chat] });
  const reads = { action: async () => world.actions.get(id) };
  const parts = { reads, known: new Map(), pins() {}, evaluate: async () => now };
  const ballot = { decision: 'approve', payloadHash: action(id).payloadHash, via: 'slack' };
  const { code } = run(await voteOf(parts, support, id, ballot));
  expect([action(id).status, code]).toEqual([status, status === 'pending' ? 'chat_not_allowed' : undefined]);
});
