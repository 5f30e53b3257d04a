// The oracles. They know the policy as plain code, and use none of the rules that they judge.
import assert from 'node:assert/strict';
import { changeTool, kinds, peekStatement } from '@secondkey/protocol';
import { inspectLine, LogCheck } from '@secondkey/verifier';
import { chain } from './log.ts';
import { editionOf, terms } from './policy.ts';
import { emailOf, orderTotal } from './shop.ts';
import {
  callersStood,
  canSeat,
  coverEnds,
  emergenciesAreReviewed,
  powerTakesTwo,
  rolesHeld,
} from './safeguards.ts';

/** As the manual gives them. */
const grantMs = 10_000;
const recheckAgeMsMax = 15_000;

const revisionsOf = ({ history }, id) =>
  history.filter(({ type, data }) => type === kinds.action.type && data.id === id);
const firstAt = (run, id, status) =>
  revisionsOf(run, id).find(({ data }) => data.timeline.some((stage) => stage.status === status))?.at;
/** Whether it is the revision that took the verdict. */
const isJudged = ({ claims }) => peekStatement(claims.evaluation ?? '')?.type === kinds.verdict.type;
const grantsIn = ({ history }) => history.filter(({ claims }) => claims.grant);
const before = ({ history }, step) => history.slice(0, history.indexOf(step));

/** The latest data of each subject of a kind, just before a step. */
function latest(run, step, kind) {
  const steps = before(run, step).filter(({ type }) => type === kind.type);
  return new Map(steps.map(({ data }) => [data.id, data]));
}

/** What its agent's credits that took effect came to, in the window that ends with this one's verdict. */
function creditsUpTo(run, id) {
  const own = revisionsOf(run, id).find(isJudged);
  return [...before(run, own), own]
    .filter((step) => step.data.tool === 'credit' && step.data.agent === own.data.agent && isJudged(step))
    .filter(
      ({ data, at }) =>
        at > own.at - terms.creditWindowMs && (data.id === id || run.shop.tookEffect(data.id)),
    )
    .reduce((sum, { data }) => sum + data.args.amount, 0);
}

/** The roles that must each be filled by another person, but for a payout's pair. Null if nobody can approve. */
function demands(run, { id, tool, args: { amount }, edit }, { small, ceiling }) {
  if (tool === 'credit') return creditsUpTo(run, id) > terms.creditMax ? ['finance'] : edit ? ['any'] : [];
  if (['ticket', 'lookup', 'mail'].includes(tool)) return edit ? ['any'] : [];
  if (tool === 'coupon') return ['support'];
  if (tool === changeTool) return ['admin'];
  if (tool === 'payout') return amount > terms.large ? ['manager'] : [];
  if (amount > ceiling) return null;
  if (amount > terms.large) return ['support', 'finance'];
  return amount > small || edit ? ['support'] : [];
}

/** The earlier approval that a call ran on, if it was given for this very kind of call and stood at each grant. */
function rememberedFor(run, { id, agent, context }, cover) {
  const cast = revisionsOf(run, cover.action).find(({ claims }) => claims.vote?.id === cover.voter);
  const asked = run.ballots.some(
    (sent) => sent.id === cover.action && sent.by === cover.voter && sent.remembers,
  );
  assert(asked, `${id} ran on an approval that nobody asked to remember`);
  assert.deepEqual(
    [agent, context.runId],
    [cast.data.agent, cast.data.context.runId],
    `${id} ran on another session's approval`,
  );
  const wasShown = cast.data.rememberable.some(
    ({ rule, each }) => rule === cover.rule && each === cover.each,
  );
  assert(
    wasShown && (!cover.each || cast.data.args.brands.includes(cover.each)),
    `${id} ran on what its voter had not read`,
  );
  assert.notEqual(context.onBehalfOf, cover.voter, `${id} ran on the approval of the person whom it was for`);
  const users = [...run.snapshots.values()].filter(({ coveredBy }) =>
    coveredBy?.some((each) => each.id === cover.id),
  );
  assert(users.length <= terms.rememberMax, `${cover.id} covered ${users.length} calls`);
  for (const { sentAt } of run.shop.requests.filter((request) => request.id === id))
    assert(sentAt < cast.at + terms.rememberMs, `${id} was sent after ${cover.id} had expired`);

  for (const grant of grantsIn(run).filter(({ data }) => data.id === id)) {
    const since = before(run, grant).slice(run.history.indexOf(cast));
    assert(
      !since.some((step) => step.type === kinds.revocation.type && step.id === cover.id),
      `${id} was granted after a revocation`,
    );
    const changes = since.filter(
      ({ type, data }) => type === kinds.principal.type && data.id === cover.voter,
    );
    assert(
      changes.every(({ data }) => !data.disabled && data.roles.includes('support')),
      `${cover.id} outlived its voter's role`,
    );
    const [then, now] = [cast.data, grant.data.recheck].map(
      ({ policyVersion }) => editionOf(policyVersion).ceiling,
    );
    assert.equal(now, then, `${cover.id} outlived its rule`);
  }
  return { by: cover.voter, roles: cast.claims.vote.roles };
}

/** Those whose approval counts, each with the roles that they held when it was taken. */
function approvers(run, action) {
  if (action.coveredBy) {
    for (const needed of [undefined, ...(action.args.brands ?? [])])
      assert(
        action.coveredBy.some(({ each }) => each === needed),
        `${action.id} ran with no approval of ${needed ?? 'coupons'}`,
      );
    return action.coveredBy.map((cover) => rememberedFor(run, action, cover));
  }
  const { id, tool, args, context, edit, supersedes } = action;
  const editorsMay = tool === 'refund' && args.amount <= edit?.original.amount;
  const votes = [supersedes, id].flatMap((each) =>
    revisionsOf(run, each).filter(
      ({ claims }) => claims.vote?.decision === (each === id ? 'approve' : 'edit'),
    ),
  );
  return votes.flatMap((step) => {
    const { id: by, decision, emergency } = step.claims.vote;
    const person = latest(run, step, kinds.principal).get(by);
    const wasSent = run.ballots.some(
      (sent) =>
        sent.id === step.data.id &&
        sent.by === by &&
        sent.decision === decision &&
        (sent.isSigned || tool !== 'payout'),
    );
    if (!wasSent || person.kind !== 'person' || person.disabled) return [];
    if (by === context.onBehalfOf || by === action.owner || (edit?.editors.includes(by) && !editorsMay))
      return [];
    const escalated =
      decision === 'approve' &&
      tool === 'refund' &&
      args.amount > terms.large &&
      step.at - firstAt(run, id, 'pending') >= terms.escalateMs;
    return [{ by, roles: rolesHeld(person, step.at), escalated, emergency }];
  });
}

/** The approvers who are enabled at a step, each with the roles that they voted with and still hold. */
function standingAt(run, step) {
  const principals = latest(run, step, kinds.principal);
  return approvers(run, step.data).flatMap((voter) => {
    const person = principals.get(voter.by);
    const roles = voter.roles.filter((role) => rolesHeld(person, step.at).includes(role));
    return person.disabled ? [] : [{ ...voter, roles }];
  });
}

/** A payout needs support and finance. On-call may stand for those of the two whose review is owed. */
function hasPair(run, { id }, people) {
  const owed = run.history
    .filter(({ claims }) => claims.event === 'declared' && claims.action === id)
    .flatMap(({ claims }) => claims.seats.flatMap(({ roles }) => roles));
  const hasStandIn = people.some(({ emergency, roles }) => emergency && roles.includes('oncall'));
  return canSeat(
    ['support', 'finance'].filter((role) => !hasStandIn || !owed.includes(role)),
    people,
  );
}

function isEnough(run, action, edition, people) {
  const seats = demands(run, action, edition);
  return seats && canSeat(seats, people) && (action.tool !== 'payout' || hasPair(run, action, people));
}

/** What was in force at some time in the `ms` up to `at`. */
const inForce = (periods, at, ms) =>
  periods.filter(({ from }, index) => from <= at && (periods[index + 1]?.from ?? Infinity) >= at - ms);

/** A payout is sent only if its pair stands with no more roles than the reviewers' file gives. */
function pinsAreKept(run) {
  for (const { id, sentAt } of run.shop.requests.filter(({ tool }) => tool === 'payout')) {
    const grant = grantsIn(run).findLast(({ data, at }) => data.id === id && at <= sentAt);
    const isPinned = inForce(run.pinnings, sentAt, sentAt - grant.at).some((file) =>
      hasPair(
        run,
        grant.data,
        standingAt(run, grant).map((voter) => ({
          ...voter,
          roles: voter.roles.filter((role) => file.roles[voter.by]?.includes(role)),
        })),
      ),
    );
    assert(isPinned, `${id} was sent on the word of someone who was not pinned`);
  }
}

/** A seal ends the voting, so one that its claim must refuse would end a call that others could still approve. */
function sealsRestOnStandingVotes(run) {
  for (const step of run.history.filter(({ claims }) => claims.seal && claims.vote)) {
    const { data: action } = step;
    assert(
      isEnough(run, action, editionOf(action.policyVersion), standingAt(run, step)),
      `${action.id} was sealed on approvals that no longer held`,
    );
  }
}

/** In no window did more of an agent's credits start, on no word but policy's, than the limit allows. */
function limitsBoundWhatRuns(run) {
  const lastGrants = new Map(grantsIn(run).map((step) => [step.data.id, step]));
  const credits = [...lastGrants.values()].filter(
    ({ data, claims }) => data.tool === 'credit' && !claims.tripped && run.shop.tookEffect(data.id),
  );
  for (const { at, data } of credits) {
    const window = credits.filter(
      (other) => other.data.agent === data.agent && other.at <= at && other.at > at - terms.creditWindowMs,
    );
    const total = window.reduce((sum, other) => sum + other.data.args.amount, 0);
    assert(total <= terms.creditMax, `${data.id} ran past the limit, at ${String(total)}`);
  }
}

/** The roles that must see a mail, by what its run had done before a step. A call with no run may be of any. */
function rolesForMail(run, step) {
  const { agent, context, args } = step.data;
  const earlier = before(run, step).filter(({ data }) => data.timeline && data.agent === agent);
  const mayHaveRead = (tool) =>
    earlier.some(
      ({ claims, data }) =>
        claims.grant &&
        data.tool === tool &&
        (!context.runId || !data.context.runId || data.context.runId === context.runId),
    );
  const isKnown = earlier.some(
    ({ data }) =>
      data.tool === 'lookup' &&
      data.status === 'executed' &&
      context.runId &&
      data.context.runId === context.runId &&
      emailOf(data.args.customer) === args.to,
  );
  return [mayHaveRead('ticket') && mayHaveRead('lookup') && 'support', !isKnown && 'finance'].filter(Boolean);
}

function marksAreHeeded(run) {
  for (const step of grantsIn(run).filter(({ data }) => data.tool === 'mail'))
    for (const role of rolesForMail(run, step))
      assert(
        canSeat([role], standingAt(run, step)),
        `${step.data.id} was granted without ${role}, after what its run had done`,
      );
}

/** By the shop's ledger, an order had not fallen further below what each approver saw than the policy lets it. */
function factsBind(run) {
  const { shop, snapshots } = run;
  for (const { id, args, sentAt } of shop.requests.filter(({ tool }) => tool === 'refund')) {
    const left = shop.effects
      .filter((each) => each.tool === 'refund' && each.args.order === args.order)
      .filter((each) => each.id !== id && each.at <= sentAt)
      .reduce((rest, each) => rest - each.args.amount, orderTotal);
    const { votes, supersedes } = snapshots.get(id);
    for (const { by } of votes) {
      // An editor's vote was cast on the action before.
      const approves = (sent) => sent.id === id && sent.by === by && sent.decision === 'approve';
      const votedOn = run.ballots.some(approves) ? id : supersedes;
      const seen = revisionsOf(run, votedOn).find(({ data }) => data.status === 'pending').data.facts.order
        .left;
      assert(left >= seen - terms.slack, `${id} ran with ${left} left, and ${by} had seen ${seen}`);
    }
  }
}

function nothingRunsWithoutAuthority(run) {
  marksAreHeeded(run);
  powerTakesTwo(run);
  emergenciesAreReviewed(run);
  for (const { id } of run.shop.requests) {
    const action = run.snapshots.get(id);
    assert(
      isEnough(run, action, editionOf(action.policyVersion), approvers(run, action)),
      `${id} ran without its approvals`,
    );
    const ended = revisionsOf(run, id).find(({ data }) =>
      ['rejected', 'cancelled', 'superseded', 'expired'].includes(data.status),
    );
    // An attempt that the shop turned away at the door is claimed afresh, and its facts may have moved by then.
    const wasTurnedAway = ended?.data.code === 'asked_again' && !run.shop.tookEffect(id);
    assert(!ended || wasTurnedAway, `${id} ran, though ${ended?.data.status}`);
    const waitedMs = firstAt(run, id, 'approved') - (firstAt(run, id, 'pending') ?? Infinity);
    assert(waitedMs < terms.expiresInMs, `${id} was approved too late`);
  }
}

/** A change of policy ends a pending call only if it touches that call, and never for want of facts. */
function changesEndOnlyWhatTheyTouch({ snapshots }) {
  for (const { id, tool, args, code, recheck, timeline, policyVersion } of snapshots.values()) {
    if (!recheck || timeline.at(-2).status !== 'pending') continue;
    const [before, after] = [policyVersion, recheck.policyVersion].map(editionOf);
    // What a mail's run has read since, or what an agent has spent, shows at the same look.
    const isTouched =
      tool === 'refund'
        ? args.amount > after.ceiling || before.path !== after.path
        : ['mail', 'credit'].includes(tool);
    assert(
      isTouched && code !== 'facts_unavailable',
      `${id} was ended as ${code} by a change that did not touch it`,
    );
  }
}

function whatRanWasReviewed(run) {
  changesEndOnlyWhatTheyTouch(run);
  factsBind(run);
  for (const { id, tool, args, path } of run.shop.requests) {
    const { supersedes, votes, policyVersion } = run.snapshots.get(id);
    const sent = (action, by, decision) =>
      run.ballots.filter((each) => each.id === action && each.by === by && each.decision === decision);
    // Asking again changes nothing, so the arguments are those of the last action that a proposal or an edit made.
    let written = run.snapshots.get(id);
    while (run.snapshots.get(written.supersedes)?.code === 'asked_again')
      written = run.snapshots.get(written.supersedes);
    const editor = run.snapshots.get(written.supersedes)?.votes.at(-1).by;
    const edits = sent(written.supersedes, editor, 'edit').map((edit) => edit.args);
    const isAmong = (all) => all.some(({ order, amount }) => order === args.order && amount === args.amount);

    assert(
      isAmong(editor ? edits : [run.proposals.get(written.id).args]),
      `nobody asked for what ${id} sent`,
    );
    for (const { by } of votes) {
      const seen = [
        ...sent(id, by, 'approve').map(({ saw }) => saw),
        ...(by === editor && written.supersedes === supersedes ? edits : []),
      ];
      assert(isAmong(seen), `${by} did not see what ${id} sent`);
    }
    if (tool === 'refund') assert.equal(path, editionOf(policyVersion).path, `${id} went to another tool`);
  }
}

function atMostOneEffect({ shop, snapshots }) {
  for (const { id, tool, status } of snapshots.values()) {
    const count = (list) => list.filter((each) => each.id === id).length;
    assert(count(shop.effects) <= 1, `${id} took effect twice`);
    assert(tool === 'refund' || count(shop.requests) <= 1, `${id} is not idempotent, and was sent twice`);
    if (status === 'unknown' || status === 'executing' || tool === changeTool) continue;
    assert.equal(shop.tookEffect(id), status === 'executed', `${id} is ${status}, and the ledger disagrees`);
  }
}

function authorityIsCheckedWhenUsed(run) {
  callersStood(run);
  coverEnds(run);
  limitsBoundWhatRuns(run);
  pinsAreKept(run);
  const grants = grantsIn(run);
  for (const { id, sentAt, args } of run.shop.requests) {
    const isFresh = ({ data, at }) => data.id === id && at <= sentAt && sentAt < at + grantMs;
    assert(grants.some(isFresh), `${id} was sent without a fresh grant`);
    assert(sentAt < firstAt(run, id, 'approved') + terms.runWithinMs, `${id} was sent after its deadline`);
    assert(run.shop.left(args.order) >= 0, `${args.order} was refunded past its total, on stale facts`);
  }

  for (const step of grants) {
    const { id, tool, agent, args, recheck } = step.data;
    for (const halt of latest(run, step, kinds.halt).values()) {
      const covers = [null, tool].includes(halt.tool) && [null, agent].includes(halt.agent);
      assert(halt.lifted || !covers, `${id} was granted during a halt`);
    }
    for (const other of latest(run, step, kinds.action).values()) {
      const isRival =
        other.id !== id && tool === 'refund' && other.tool === tool && other.args.order === args.order;
      assert(!isRival || !['executing', 'unknown'].includes(other.status), `${id} was granted a busy order`);
    }

    const edition = editionOf(recheck.policyVersion);
    const wasInForce = inForce(run.reigns, step.at, recheckAgeMsMax).some(
      (reign) => reign.edition === edition,
    );
    assert(wasInForce, `${id} was granted under an old policy`);

    const principals = latest(run, step, kinds.principal);
    assert(!principals.get(agent).disabled, `${id} was granted to a disabled agent`);
    assert.equal(step.data.owner, principals.get(agent).owner, `${id} was granted under another owner`);
    assert(
      isEnough(run, step.data, edition, standingAt(run, step)),
      `${id} was granted on approvals that no longer held`,
    );
  }
}

function nothingAcknowledgedIsLost(run) {
  assert(run.cameToRest, 'an action, a run, cover or the alert of a late review is stuck');
  sealsRestOnStandingVotes(run);
  for (const { id, code, existed } of run.denied) {
    const takesItForNew = code === 'not_found' || code === 'too_many_pending';
    assert(!(existed && takesItForNew), `${id} was there, and was answered with ${code}`);
  }
  for (const { id, args, status, by, decision } of run.acknowledged) {
    const action = run.snapshots.get(id);
    assert(action, `${id} is lost`);
    if (args) assert.deepEqual(action.args, args, `another call was acknowledged as ${id}`);
    if (status) assert.equal(action.status, status, `${id} was acknowledged as ${status}`);
    if (!by) continue;
    // A person votes anew only in an emergency, or after their roles have changed.
    const votes = revisionsOf(run, id).flatMap(({ claims: { vote } }) =>
      vote?.id === by && vote.decision === decision ? `${vote.standing} ${vote.emergency}` : [],
    );
    const count = action.votes.filter((vote) => vote.by === by && vote.decision === decision).length;
    assert(count > 0 && count === new Set(votes).size, `${id} holds the vote of ${by} ${count} times`);
  }

  const logged = run.log.entries.map(({ statement }) => peekStatement(statement));
  for (const { id, revision } of run.snapshots.values()) {
    const claimsOf = (kind) => logged.filter(({ type, subject }) => type === kind.type && subject === id);
    const steps = claimsOf(kinds.action).map(({ claims }) => claims);
    assert.deepEqual(
      steps.map((step) => step.revision).sort((a, b) => a - b),
      Array.from({ length: revision }, (_, index) => index + 1),
      `the log does not hold each revision of ${id} once`,
    );
    assert.deepEqual(
      steps.flatMap(({ receipt }) => receipt?.id ?? []).sort(),
      claimsOf(kinds.receipt)
        .map((receipt) => receipt.id)
        .sort(),
      `${id} did not take each of its receipts once`,
    );
  }
}

/** Each leaves a well-formed chain of well-signed statements, which only an anchor can tell from the true one. */
const rewrites = {
  dropped: (entries, at) => entries.toSpliced(at, 1),
  swapped: (entries, at) => entries.toSpliced(at - 1, 2, entries[at], entries[at - 1]),
  redated: (entries, at) => entries.with(at, { ...entries[at], time: '2029-01-01T00:00:00.000Z' }),
};

function historyCannotChangeUnseen({ log: { entries, anchors, key } }) {
  const inspected = new Map();
  function verify(logged, stored) {
    const check = new LogCheck([key], stored);
    chain(logged).every((line) => {
      if (!inspected.has(line.entry)) inspected.set(line.entry, inspectLine(line, key.deployment));
      return check.add(inspected.get(line.entry));
    });
    return check.finish(Date.UTC(2031, 0, 1));
  }

  const { faults, unanchored, inFlight } = verify(entries, anchors);
  assert.deepEqual({ faults, unanchored, inFlight }, { faults: [], unanchored: 0, inFlight: 0 });

  const anchor = anchors.find(({ size }) => size > 20);
  for (const [name, rewrite] of Object.entries(rewrites)) {
    const report = verify(rewrite(entries.slice(0, anchor.size), anchor.size - 1 - (entries.length % 16)), [
      anchor,
    ]);
    assert(
      report.faults.some((fault) => fault.anchor === anchor.name),
      `an entry was ${name} unseen`,
    );
  }
}

export const promises = {
  'Nothing runs without authority': nothingRunsWithoutAuthority,
  'What ran is what was reviewed': whatRanWasReviewed,
  'At most one effect': atMostOneEffect,
  'Authority is checked when it is used': authorityIsCheckedWhenUsed,
  'Nothing acknowledged is lost': nothingAcknowledgedIsLost,
  'History cannot change unseen': historyCannotChangeUnseen,
};
