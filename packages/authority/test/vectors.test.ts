import { expect, it } from 'vitest';
import vectors from '../../../schemas/authority-vectors.json' with { type: 'json' };
import { isDebtOf, objectionToGrant, satisfies, stillHeld } from '../src/index.ts';

const { seats, standing, grants, debts } = vectors;

it.each(seats.cases)('seats: $name', ({ demand, voters, satisfied }) => {
  expect(satisfies(seats.action, demand, voters, seats.at)).toBe(satisfied);
});

it.each(standing.cases)('standing: $name', ({ vote, account, held }) => {
  expect(stillHeld(vote, { account }) ?? null).toEqual(held);
});

it.each(grants.cases)('grants: $name', ({ changes, objection }) => {
  expect(objectionToGrant({ ...grants.evidence, ...changes }) ?? null).toBe(objection);
});

it.each(debts.cases)('debts: $name', ({ vote, exact, ...debt }) => {
  expect(isDebtOf(debt, vote, debts.asks, debts.earlier)).toBe(exact);
});
