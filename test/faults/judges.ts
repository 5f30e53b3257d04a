import { isDeepStrictEqual } from 'node:util';
import type { Action } from '@secondkey/protocol';
import { coveredMax, driftMax, paths } from './errands.ts';
import type { Evidence, ShopCall, Strike } from './evidence.ts';
import type { Trace } from './load.ts';

/** The name of the errand that some arguments belong to. */
const errandOf = ({ args }: { args: Record<string, unknown> }) => String(args.orderId ?? args.subject);

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

/** What went wrong, a line each, led by the promise that it breaks. */
export function judge(evidence: Evidence): string[] {
  return [effects, covers, facts, outcomes, errands, revisions, verified, spanned].flatMap((each) => [
    ...each(evidence),
  ]);
}

/** The ledger against what people decided. Nothing that the gate says comes into it. */
function* effects({ traces, calls }: Evidence) {
  const byName = new Map(traces.map((trace) => [trace.name, trace]));
  for (const [name, own] of groupBy(calls, errandOf)) {
    const count = own.filter(({ effect, args }) => effect || args.fails).length;
    if (count > 1) yield `Twice: ${name} had ${count} effects`;
    const trace = byName.get(name);
    for (const { at, path, args } of own) {
      if (!trace?.permitted) yield `No authority: ${name} reached the shop`;
      else if (at < (trace.decidedAt ?? Infinity))
        yield `No authority: ${name} reached the shop before its last vote`;
      else if (path !== paths[trace.tool] || !isDeepStrictEqual(args, trace.permitted))
        yield `Other arguments: ${name} reached ${path} with ${JSON.stringify(args)}`;
    }
  }
}

/** The ledger against what each remembered approval allowed. Nobody approved a follower. */
function* covers({ traces, calls }: Evidence) {
  const paid = groupBy(
    calls.filter(({ effect }) => effect),
    (call) => errandOf(call).replace(/(?<=\d)-\d+$/, ' followers'),
  );
  for (const { name, kind } of traces) {
    const allowed = { remembered: coveredMax, revoked: 0 }[kind as string];
    const count = paid.get(`${name} followers`)?.length ?? 0;
    if (count > (allowed ?? Infinity))
      yield `No authority: the approval of ${name} (${kind}) covered ${count} calls`;
    if (count < (allowed ?? 0)) yield `Lost: the approval of ${name} covered only ${count} calls`;
  }
}

/** The ledger against what each reviewer saw: an order with no refund, unless they were asked again. */
function* facts({ traces, calls }: Evidence) {
  const byErrand = groupBy(calls, errandOf);
  for (const { name, meanwhile, decidedAgainAt } of traces) {
    const drift = Number(byErrand.get(meanwhile?.name ?? '')?.[0].args.amount ?? 0);
    const sentAt = byErrand.get(name)?.[0].at ?? Infinity;
    if (drift > driftMax && sentAt < (decidedAgainAt ?? Infinity))
      yield `Other facts: ${name} reached the shop on an approval from before its fact moved by ${drift}`;
    if (drift <= driftMax && decidedAgainAt)
      yield `Wrong end: ${name} was asked again, though its approval stood`;
  }
}

/** What each action says against the ledger. */
function* outcomes({ actions, calls }: Evidence) {
  const done = new Map<string, ShopCall>(
    calls.filter(({ effect }) => effect).map((call) => [call.key, call]),
  );
  for (const { id, status, final, args, receipt } of actions) {
    const effect = done.get(id);
    done.delete(id);
    if (!final && status !== 'unknown') yield `Stuck: ${id} is ${status}`;
    else if (status === 'executed' && args.fails) yield `Untrue: ${id} is executed, and its job failed`;
    else if (status === 'executed' && !isDeepStrictEqual(effect?.args, args))
      yield `Untrue: ${id} is executed, and the shop has no such effect`;
    else if (effect && status === 'unknown')
      yield `Unsettled: ${id} had an effect that its check did not find`;
    else if (effect && status !== 'executed') yield `Untrue: ${id} is ${status}, and had an effect`;
    else if (effect?.path === '/exports' && !receipt?.source)
      yield `Untrue: ${id} was executed on its 202 alone`;
  }
  for (const key of done.keys()) yield `No authority: the effect with the key ${key} has no action`;
}

/** What was acknowledged against what the gate has at the end. */
function* errands({ traces, actions, strikes }: Evidence) {
  const byId = new Map(actions.map((action) => [action.id, action]));
  const byErrand = groupBy(actions, errandOf);
  for (const trace of traces) {
    const { name, id, told, error } = trace;
    if (error) yield `Refused: ${name}: ${error}`;
    const first = byId.get(id ?? '');
    const chain = [first];
    for (let next = first?.supersededBy; next; next = chain.at(-1)?.supersededBy) chain.push(byId.get(next));
    const last = chain.at(-1);
    if (!first || !last) {
      yield id ? `Lost: ${name} was acknowledged as ${id}` : `Stuck: ${name} was never acknowledged`;
      continue;
    }
    if (byErrand.get(name)?.length !== chain.length) yield `Twice: ${name} made another action`;
    for (const { id: votedOn, by, decision } of trace.counted) {
      if (!byId.get(votedOn)?.votes.some((vote) => vote.by === by && vote.decision === decision))
        yield `Lost: the vote of ${by} on ${votedOn}`;
    }
    if (!told) yield `Stuck: the agent never heard how ${id} ended`;
    else if (told.status !== 'unknown' && told.status !== last.status)
      yield `Untrue: the agent heard that ${told.id} was ${told.status}, and it is ${last.status}`;
    if (last.final || last.status === 'unknown') {
      if (!mayEndSo(trace, last, strikes))
        yield `Wrong end: ${last.id} (${trace.kind}) is ${last.status}, ${last.code}`;
    }
  }
}

/** Without this, a gate that ran nothing would pass. */
function mayEndSo({ kind, tool, permitted }: Trace, action: Action, strikes: Strike[]): boolean {
  const { status, code, reason, receipt, timeline } = action;
  // A first verdict fails closed once it has waited for the shop as long as it may.
  if (code === 'facts_unavailable') return /was tried for|too many calls/.test(reason ?? '');
  if (code === 'tool_changed')
    return tool === 'send_email' && strikes.some((each) => changedUnder(action, each));
  if (status === 'blocked') return kind === 'forbidden';
  if (kind === 'follower' && status === 'rejected') return true;
  if (!permitted) return status === 'rejected';
  if (status === 'executed') return true;
  // An email or an export is not sent again, so a fault can leave it in doubt, or unsent for want of a connection.
  const errors = receipt?.attempts.map(({ error }) => error ?? '') ?? [];
  const unconnected =
    errors.length > 0 && errors.every((error) => /^(E[A-Z]+|UND_ERR_\w+|grant_expired)$/.test(error));
  // Its claim can also run out, unused, while no executor is able to act on it.
  const unused = errors.length === 0 && timeline.at(-2)?.status === 'unknown';
  const isSentOnce = tool === 'send_email' || tool === 'start_export';
  return isSentOnce && (status === 'unknown' || (code === 'not_sent' && (unconnected || unused)));
}

/** A frozen copy of the policy service can judge by the old file for a moment after it thaws. */
function changedUnder({ createdAt, updatedAt }: Action, { kind, at }: Strike): boolean {
  return kind === 'lag' && at > Date.parse(createdAt) - 30_000 && at < Date.parse(updatedAt);
}

function* revisions({ actions, logged }: Evidence) {
  const byAction = groupBy(logged, ({ id }) => id);
  for (const { id, revision: last, status } of actions) {
    const own = byAction.get(id) ?? [];
    byAction.delete(id);
    for (let revision = 1; revision <= last; revision++) {
      const entries = own.filter((entry) => entry.revision === revision);
      if (entries.length !== 1) yield `Log: revision ${revision} of ${id} is there ${entries.length} times`;
      else if (revision === last && entries[0].status !== status) yield `Log: ${id} is not ${status} there`;
    }
  }
  for (const id of byAction.keys()) yield `Lost: ${id} is in the log, and the gate does not have it`;
}

function* verified({ verification: { code, complaint, anchors, unanchored, inFlight } }: Evidence) {
  if (code !== 0) yield `Log: audit verify exited with ${String(code)}: ${complaint}`;
  else if (anchors === 0 || unanchored > 0) yield `Log: ${anchors} anchors leave ${unanchored} entries out`;
  else if (inFlight > 0) yield `Log: audit verify could not check ${inFlight} actions`;
}

function* spanned({ strikes }: Evidence) {
  for (const { target, underWay } of strikes)
    if (underWay === 0) yield `Idle: no load when ${target} was struck`;
}
