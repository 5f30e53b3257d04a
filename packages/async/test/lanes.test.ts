import { expect, it } from 'vitest';
import { Lanes } from '../src/index.ts';

it('a lane is full by count or by bytes, leaves the others free, and gets all its room back', () => {
  const max = { count: 2, bytes: 100 };
  const lanes = new Lanes(max);
  const exits = [
    lanes.enter('many', 1),
    lanes.enter('many', 1),
    lanes.enter('large', 150),
    lanes.enter('some', 60),
  ];
  expect(lanes.full).toEqual(['many', 'large']);
  expect([lanes.fits('some', 40), lanes.fits('some', 41), lanes.fits('other', 100)]).toEqual([
    true,
    false,
    true,
  ]);
  for (const leave of exits) leave();
  expect(['many', 'large', 'some'].map((lane) => lanes.roomIn(lane))).toEqual([max, max, max]);
});
