import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Pool } from '../src/mcp/pool.ts';

const bounds = { countMax: 3, idleMs: 60_000 };
const tick = () => new Promise(setImmediate);

function bench() {
  const open = new Set();
  let peak = 0;
  const pool = new Pool(async (link) => {
    await tick();
    open.delete(link);
  });
  const use = (key, version = '1', given = bounds) =>
    pool.use(key, version, given, async () => {
      const link = { key, version };
      peak = Math.max(peak, open.add(link).size);
      return link;
    });
  return { pool, open, use, peak: () => peak };
}

test('no session is shared, closed while in use, past the bound, or left open', async () => {
  const step = fc.record({
    act: fc.constantFrom('use', 'use', 'release', 'retire'),
    at: fc.nat(5),
    version: fc.constantFrom('1', '1', '1', '2'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), async (steps) => {
      const { pool, open, use, peak } = bench();
      const held = [];
      for (const { act, at, version } of steps) {
        if (act === 'release') held.splice(at, 1)[0]?.release();
        else if (act === 'retire') held[at]?.retire();
        else {
          const session = use(`agent ${at}`, version);
          if (session) held.push(session);
          if (session) expect(await session.link).toEqual({ key: `agent ${at}`, version });
        }
        for (const { link } of held) expect(open.has(await link)).toBe(true);
      }
      await pool.close();
      expect([peak() <= bounds.countMax, open.size]).toEqual([true, 0]);
    }),
    { seed: 1 },
  );
});

test('a newcomer waits while all are in use, and then takes the room of the least recently used', () => {
  const { pool, use } = bench();
  const held = ['a', 'b', 'c'].map((key) => use(key));
  expect(use('d')).toBeUndefined();
  for (const session of held) session.release();
  expect(use('a').id).toBe(held[0].id);
  use('d');
  expect(pool.keys).toEqual(['c', 'a', 'd']);
});

test('an idle session is closed', async () => {
  const { open, use } = bench();
  const session = use('a', '1', { ...bounds, idleMs: 5 });
  await session.link;
  session.release();
  await vi.waitFor(() => expect(open.size).toBe(0), 30_000);
  expect(use('a').id).not.toBe(session.id);
});
