import { type Principal, Status } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { entriesOf, personEntry } from '../core/audience.rules.ts';
import { actionPage, keyedLookup, lookup } from '../core/reads.sql.ts';
import type { ActionState, Resource } from '../core/state.rules.ts';
import { type Invitee, isAwaiting } from '../reviews/inbox.sql.ts';
import { agentView } from './agent-view.rules.ts';
import { worthAsking } from './common-words.sql.ts';
import { asId, testFor } from './search.rules.ts';
import { facet, marked, piecesOf, searchFor } from './terms.sql.ts';

/** A filter that is common among this many actions fills its page without the index. */
const nearbyMax = 4000;
/** More than the clocks of two replicas can differ by. */
const clockSlackMs = 60_000;
/** How many actions with a search's words one request reads at once, and how often, to find those that match. */
const candidates = { atOnce: 500, roundsMax: 10 };
const sweepCountMax = 2048;
const resourceLookbackMax = 5000;

const passing = "('proposed', 'approved', 'executing')";

/** `canSee`, given the parameter that holds a person's entries. */
export const isShownTo = (entries: string) => `(audience IS NULL OR audience ?| ${entries}::text[])`;

export interface ActionFilter {
  status?: Status[];
  tool?: string;
  agent?: string;
  spotCheck?: string;
  emergency?: 'any' | 'flagged';
  q?: string;
  decidedBy?: string;
  runId?: string;
  observed?: string;
  observedRule?: string;
  /** In milliseconds. `to` is the first moment that is left out. */
  from?: number;
  to?: number;
  awaiting?: Invitee;
  order?: 'marks';
  /** The sort key of the last action of the page before. */
  after?: number[];
  limit: number;
}

/** `last` is the action that the next page starts after. A search that gives up has one, however few it has found. */
interface Found {
  items: ActionState[];
  last: ActionState | undefined;
}

const actionIdIn = (search = '') =>
  asId(search)
    .toLowerCase()
    .match(/^act_[\da-f]{4,32}$/)?.[0];

/** The order of a list: the soonest deadline first for an inbox, else the newest first, in two groups for `marks`. */
export function sortKey({ action, created }: ActionState, { awaiting, order }: ActionFilter): number[] {
  if (order) return [created, action.marks ? 1 : 0];
  return awaiting ? [Date.parse(action.expiresAt ?? ''), created] : [created];
}

/** The actions that a list's columns alone allow, as a condition whose first parameter is the tenant, and their order. */
function rangeOf(caller: Principal, filter: ActionFilter) {
  const { status, spotCheck, q, from, to, awaiting, after } = filter;
  const params: unknown[] = [];
  const param = (value: unknown) => `$${params.push(value)}`;

  const tenant = `tenant = ${param(caller.tenant)}`;
  const range = [tenant];
  if (caller.kind === 'person') range.push(isShownTo(param(entriesOf(caller))));
  // Plain equality lets the index give the order too.
  if (status?.length === 1) range.push(`status = ${param(status[0])}`);
  else if (status) range.push(`status = ANY(${param(status)}::text[])`);
  if (spotCheck) range.push(`spot_check = ${param(spotCheck)}`);
  const id = actionIdIn(q);
  if (id) range.push(`id BETWEEN ${param(id.padEnd(36, '0'))} AND ${param(id.padEnd(36, 'f'))}`);

  // The list's order is nearly that of time, so a period is also a stretch of that order.
  const edge = (test: string, order: string, otherwise: number) =>
    `coalesce((SELECT created FROM approval.actions WHERE ${tenant} AND proposed_at ${test} ORDER BY proposed_at ${order} LIMIT 1), ${otherwise})`;
  if (from !== undefined)
    range.push(
      `proposed_at >= ${param(from)} AND created > ${edge(`< ${param(from - clockSlackMs)}`, 'DESC', 0)}`,
    );
  if (to !== undefined)
    range.push(
      `proposed_at < ${param(to)} AND created < ${edge(`>= ${param(to + clockSlackMs)}`, 'ASC', Number.MAX_SAFE_INTEGER)}`,
    );

  if (awaiting) {
    range.push(
      isAwaiting(awaiting, param),
      `(deadline, created) > (${param(after?.[0] ?? Date.now())}, ${param(after?.[1] ?? 0)})`,
    );
  } else if (after) range.push(`created < ${param(after[0])}`);
  return { inRange: range.join(' AND '), order: awaiting ? 'deadline, created' : 'created DESC', params };
}

/** What else a list asks for: tsqueries that must all hold, and a condition that tests one row without the index. */
function wantedBy(
  caller: Principal,
  filter: ActionFilter,
  group: string | undefined,
  param: (value: unknown) => string,
) {
  const { tool, agent, q, decidedBy, runId } = filter;
  const columns = Object.entries({ tool, agent }).flatMap(([name, value]) =>
    value ? [[name as 'tool' | 'agent', value] as const] : [],
  );
  if (caller.kind === 'agent') columns.push(['agent', caller.id]);
  const facets = [
    ...columns.map((pair) => facet(...pair)),
    ...(decidedBy ? [facet('by', decidedBy)] : []),
    ...(runId === undefined ? [] : [facet('run', runId)]),
    ...(filter.emergency ? [facet('emergency', filter.emergency)] : []),
    ...(filter.observed ? [facet('observed', filter.observed)] : []),
    ...(filter.observedRule ? [facet('observedRule', filter.observedRule)] : []),
  ];
  const search = q && !actionIdIn(q) ? q : undefined;
  const queries = [...(search ? searchFor(search) : []), ...facets, ...(group ? [group] : [])];
  if (queries.length === 0) return undefined;

  // Parsing a row's terms costs several times as much as seeing that their text cannot match.
  const pieces = [...facets, ...piecesOf(search ?? '')].map((piece) => `%${piece}%`);
  const run = search ? `%${facet('run', asId(search))}%` : null;
  const matches = `CASE WHEN terms LIKE ALL(${param(pieces)}::text[]) OR terms LIKE ${param(run)}::text
    THEN terms::tsvector @@ (SELECT ${param(queries.join(' & '))}::text::tsquery) END`;
  const isWanted = [matches, ...columns.map(([name, value]) => `${name} = ${param(value)}`)].join(' AND ');
  return { queries, isWanted };
}

/**
 * Postgres cannot tell a rare word from a common one. It would read every action in order to find the rare one, or
 * all that have the common one to find today's. So the nearest actions are read first, and the index only if they
 * do not fill the page and there are more.
 */
async function candidatesFor(db: Queryable, caller: Principal, filter: ActionFilter, group?: string) {
  const { inRange, order, params: rangeParams } = rangeOf(caller, filter);
  const params = [...rangeParams];
  const param = (value: unknown) => `$${params.push(value)}`;
  async function pageOf(source: string): Promise<Found> {
    const { items, more } = await actionPage(db, source, order, params, filter.limit);
    return { items, last: more ? items.at(-1) : undefined };
  }

  const range = `approval.actions WHERE ${inRange}`;
  const wanted = wantedBy(caller, filter, group, param);
  if (!wanted) return pageOf(range);
  const { queries, isWanted } = wanted;

  const nearby = await pageOf(
    `(SELECT * FROM ${range} ORDER BY ${order} LIMIT ${nearbyMax}) nearby WHERE ${isWanted}`,
  );
  if (nearby.last) return nearby;
  const beyond = await db.query(
    `SELECT 1 FROM ${range} ORDER BY ${order} OFFSET ${nearbyMax} LIMIT 1`,
    rangeParams,
  );
  // Read again, since the range may have shrunk only just now.
  if (beyond.length === 0) return pageOf(`${range} AND ${isWanted}`);

  const asked = await worthAsking(db, queries);
  const indexed = `status NOT IN ${passing} AND terms::tsvector @@ ${param(asked.join(' & '))}::text::tsquery`;
  const found = [indexed, `tenant = $1 AND status IN ${passing} AND ${isWanted}`].map(
    (where) => `(SELECT * FROM approval.actions WHERE ${where} OFFSET 0)`,
  );
  const unasked = asked.length < queries.length ? `AND ${isWanted}` : '';
  return pageOf(`(${found.join(' UNION ALL ')}) found WHERE ${inRange} ${unasked}`);
}

async function list(db: Queryable, caller: Principal, filter: ActionFilter, group?: string): Promise<Found> {
  const { q, limit } = filter;
  const isMatch = q && !actionIdIn(q) ? testFor(q) : undefined;
  let page = await candidatesFor(db, caller, filter, group);
  if (!isMatch) return page;
  const items: ActionState[] = [];
  for (let round = 0; ; round++) {
    // As in the index: an agent must not find what is hidden from it by trying each guess.
    items.push(
      ...page.items.filter(({ action, emergencyReviews }) =>
        isMatch({ ...agentView(action), emergencyReviews }),
      ),
    );
    if (items.length > limit) return { items: items.slice(0, limit), last: items[limit - 1] };
    // A page that came short was cut by its bytes, which also bound this one.
    const isLarge = page.items.length < (round === 0 ? limit : candidates.atOnce);
    const isEnough =
      items.length === limit || (isLarge && items.length > 0) || round === candidates.roundsMax;
    if (!page.last || isEnough) return { items, last: page.last };
    page = await candidatesFor(
      db,
      caller,
      { ...filter, after: sortKey(page.last, filter), limit: candidates.atOnce },
      group,
    );
  }
}

async function listMarkedFirst(db: Queryable, caller: Principal, filter: ActionFilter): Promise<Found> {
  if (filter.after?.[1] === 0) return list(db, caller, filter, `!${marked}`);
  const first = await list(db, caller, filter, marked);
  if (first.last) return first;
  const rest = await list(db, caller, { ...filter, after: undefined }, `!${marked}`);
  const items = [...first.items, ...rest.items];
  return items.length > filter.limit
    ? { items: items.slice(0, filter.limit), last: items[filter.limit - 1] }
    : { items, last: rest.last };
}

export const actionReads = (db: Queryable) => ({
  action: lookup<ActionState>(db, 'actions', 'id'),
  resource: keyedLookup<Resource>(db, 'resources'),

  actions: (caller: Principal, filter: ActionFilter) =>
    (filter.order ? listMarkedFirst : list)(db, caller, filter),

  /** Other calls on the action's resource, newest first, among the tenant's latest. */
  async sharingResource({ action, resource }: ActionState): Promise<ActionState[]> {
    const latest = `(SELECT * FROM approval.actions WHERE tenant = $1 ORDER BY created DESC LIMIT ${resourceLookbackMax}) latest`;
    const source = `${latest} WHERE strpos(needs, $2) > 0 AND id <> $3`;
    return resource
      ? (await actionPage(db, source, 'created DESC', [action.tenant, resource, action.id], 20)).items
      : [];
  },

  /** The pending calls that a principal proposed or is shown by name, as an owner is. */
  pendingOf({ tenant, id }: Principal): Promise<{ id: string; bytes: number }[]> {
    return db.query(
      `SELECT id, octet_length(doc) AS bytes FROM approval.actions
         WHERE tenant = $1 AND status = 'pending' AND (agent = $2 OR audience ? $3)`,
      [tenant, id, personEntry(id)],
    );
  },

  overdue(now: number): Promise<{ id: string; bytes: number }[]> {
    return db.query(
      `SELECT id, octet_length(doc) AS bytes FROM approval.actions
         WHERE due <= $1 ORDER BY due LIMIT ${sweepCountMax}`,
      [now],
    );
  },
});
