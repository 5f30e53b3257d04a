// The oracles of emergencies, cover and two admins. Like the others, they use none of the rules that they judge.
import assert from 'node:assert/strict';
import { kinds } from '@secondkey/protocol';
import { terms } from './policy.ts';
import { admins, staff } from './staff.ts';

/** What a person holds at a time, whether or not the end of their cover has been recorded. */
export const rolesHeld = ({ roles, cover, disabled }, at) =>
  roles.filter((role) => !disabled && endOf({ roles, cover }, role) > at);

function endOf({ roles, cover = {} }, role) {
  if (!roles.includes(role)) return 0;
  return role in cover ? Date.parse(cover[role]) : Infinity;
}

/** Whether each role can go to another of these people. */
export function canSeat([role, ...others], people) {
  if (!role) return true;
  const fits = ({ roles, escalated }) =>
    role === 'any' || roles.includes(role) || (escalated && roles.includes('manager'));
  return people.some(
    (one) =>
      fits(one) &&
      canSeat(
        others,
        people.filter(({ by }) => by !== one.by),
      ),
  );
}

/** Each step, with the principals as they were just before it. */
function* withPrincipals({ history }) {
  const principals = new Map();
  for (const step of history) {
    yield [step, principals];
    if (step.type === kinds.principal.type) principals.set(step.data.id, step.data);
  }
}

/** Whoever made a change was enabled just before it, and an admin where it takes one. */
export function callersStood(run) {
  for (const [{ type, claims, data }, principals] of withPrincipals(run)) {
    if (type === kinds.emergency.type) continue;
    const proposer = claims.revision === 1 && !claims.supersedes ? claims.agent : undefined;
    const caller = principals.get(claims.by ?? claims.closedBy ?? proposer);
    assert(!caller?.disabled, `${caller?.id} changed ${data.id} while disabled`);
    const enrols = claims.by === data.id && data.passkeys?.length > caller?.passkeys.length;
    assert(
      !claims.by || enrols || caller.roles.includes('admin'),
      `${claims.by} changed ${data.id}, and was no admin`,
    );
  }
}

/** A role that is not a person's own ends when an admin said that it would. */
export function coverEnds({ history, covers }) {
  for (const { data: person } of history.filter(({ type }) => type === kinds.principal.type)) {
    const own = admins.includes(person.id) ? ['admin'] : (staff[person.id] ?? []);
    for (const role of person.roles.filter((each) => !own.includes(each))) {
      const wasGiven = covers.some(
        (cover) => cover.id === person.id && cover.role === role && cover.until === endOf(person, role),
      );
      assert(wasGiven, `${person.id} holds ${role} on terms that nobody gave`);
    }
  }
}

/** While two admins were required, each gain of power was granted, as it was made, to an action that named it. */
export function powerTakesTwo(run) {
  let isOn = false;
  let previous;
  for (const [step, principals] of withPrincipals(run)) {
    const { type, claims, data: after } = step;
    const grant = previous?.claims.grant && previous.data;
    if (type === kinds.setting.type) isOn = claims.twoAdmins;
    if (type !== kinds.principal.type) previous = step;
    if (type !== kinds.principal.type || !isOn) continue;

    const before = principals.get(after.id);
    const roles = after.roles.filter((role) => endOf(after, role) > endOf(before, role));
    const isEnabled = before.disabled && !after.disabled;
    if (roles.length === 0 && !isEnabled) continue;
    assert(grant && grant.id === claims.approvedAs, `${after.id} gained power from one admin`);
    const asked = { roles: [...(grant.args.roles ?? []), ...Object.keys(grant.args.cover ?? {})] };
    assert(
      grant.args.id === after.id &&
        (grant.args.enable || !isEnabled) &&
        roles.every((role) => endOf(after, role) <= endOf({ ...asked, cover: grant.args.cover }, role)),
      `${after.id} gained more than the second admin read`,
    );
  }
}

/** An emergency vote leaves a debt, which only others who hold the skipped roles can pay, and which bars the next once late. */
export function emergenciesAreReviewed(run) {
  const debts = new Map();
  for (const [{ type, claims, at }, principals] of withPrincipals(run)) {
    if (claims.vote?.emergency) {
      const isOwed = run.history.some(
        (step) => step.claims.event === 'declared' && step.at === at && step.claims.by === claims.vote.id,
      );
      assert(isOwed, `an emergency vote of ${claims.vote.id} owes no review`);
    }
    if (type !== kinds.emergency.type) continue;

    const { action: id, by, event, seats, status } = claims;
    const { votes, context } = run.snapshots.get(id);
    if (event === 'declared') {
      const late = [...debts.values()].find((debt) => debt.by === by && !debt.isPaid && debt.dueAt <= at);
      assert(!late, `${by} declared ${id} with a review overdue`);
      assert(seats.length > 0, `${id} was an emergency that skipped nothing`);
      const roles = seats.flatMap((seat) => seat.roles);
      debts.set(`${id} ${by}`, { by, roles, dueAt: at + terms.reviewWithinMs, reviewers: [] });
    }
    const debt = debts.get(`${id} ${by}`);
    if (event === 'acknowledged' || event === 'flagged') {
      const { id: reviewer } = claims.reviews.at(-1);
      const hadApproved = votes.some(
        (vote) => vote.by === reviewer && Date.parse(vote.at) < debt.dueAt - terms.reviewWithinMs,
      );
      assert(
        !hadApproved && reviewer !== by && reviewer !== context.onBehalfOf,
        `${reviewer} reviewed their own call, ${id}`,
      );
      debt.reviewers.push({ by: reviewer, roles: rolesHeld(principals.get(reviewer), at) });
    }
    debt.isPaid = canSeat(debt.roles, debt.reviewers);
    assert.equal(status === 'reviewed', debt.isPaid, `the emergency of ${id} is wrongly ${status}`);
    assert(event !== 'overdue' || at >= debt.dueAt, `the review of ${id} was called overdue early`);
  }
}
