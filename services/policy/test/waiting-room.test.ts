import { expect, it } from 'vitest';
import { WaitingRoom } from '../src/waiting-room.ts';

const call = (agent, bytes = 0) => ({ tenant: 'default', agent, args: { text: 'x'.repeat(bytes) } });
const open = new AbortController().signal;
const full = 'too many calls are waiting for facts already';

it('tries until an attempt succeeds', async () => {
  let tries = 0;
  expect(await new WaitingRoom(60_000, open).retry(call('a'), async () => ++tries === 2)).toBeUndefined();
  expect(tries).toBe(2);
});

it('says for how long it tried', async () => {
  expect(await new WaitingRoom(200, open).retry(call('a'), async () => false)).toBe('it was tried for 0.2 s');
});

it('gives one agent half of the room, and frees what it took', async () => {
  const room = new WaitingRoom(60_000, open);
  const enter = (agent) => room.retry(call(agent, 1_500_000), async () => true);
  const answers = await Promise.all(['a', 'a', 'a', 'b', 'b', 'c', 'd'].map(enter));
  expect(answers).toEqual([undefined, undefined, full, undefined, undefined, undefined, full]);
  expect(await enter('a')).toBeUndefined();
});

it('decides nothing at shutdown', async () => {
  const closing = new AbortController();
  const waiting = new WaitingRoom(60_000, closing.signal).retry(call('a'), async () => false);
  closing.abort();
  await expect(waiting).rejects.toThrow('aborted');
});
