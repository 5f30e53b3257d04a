import { ProtocolError } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { listOn } from '../src/mcp/connection.ts';

const page = (name, nextCursor) => ({ tools: [{ name }], nextCursor });
const list = async (answer) =>
  (await listOn({ request: async ({ params }) => answer(params.cursor) }, {})).map(({ name }) => name).join();

test('an empty cursor is followed, unless the server meant it as the end', async () => {
  expect(await list((cursor) => (cursor === '' ? page('b', null) : page('a', '')))).toBe('a,b');
  expect(await list((cursor) => (cursor ? page('b', '') : page('a', 'next')))).toBe('a,b');
  const refusal = new ProtocolError(-32602, 'Invalid cursor');
  expect(await list((cursor) => (cursor === '' ? Promise.reject(refusal) : page('a', '')))).toBe('a');
});

test('a list without an end is refused', async () => {
  await expect(list(() => page('a', 'next'))).rejects.toThrow('over 100 pages');
});
