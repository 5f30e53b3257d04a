import { expect, it } from 'vitest';
import { nextLapse } from '../src/lib/lapse.ts';

const at = (ms) => new Date(ms).toISOString();

it.each([
  ['cover', { roles: ['a', 'b'], cover: { a: at(900), b: at(700) } }, 700],
  [
    'a page of remembered approvals',
    { pages: [{ items: [{ expiresAt: at(400) }, { expiresAt: at(800) }] }] },
    800,
  ],
  ['a permit', { permit: { by: 'dana', until: at(600) } }, 600],
  ['an owed review', [{ at: at(550), dueAt: at(650) }], 650],
  ["an agent's own values", { args: { until: at(600) }, expiresAt: null }, Infinity],
])('finds what ends next in %s', (_, answer, time) => expect(nextLapse(answer, 500)).toBe(time));
