import { readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import type { Action } from '@secondkey/protocol';
import { Client, ok } from '../support/client.ts';
import { readLog } from '../support/log.ts';
import { until } from '../support/until.ts';
import type { Args } from './errands.ts';
import type { Fault } from './faults.ts';
import type { Load } from './load.ts';
import type { Rig } from './rig.ts';

export type Strike = Fault & { at: number; underWay: number };

/** A line of the shop's ledger. */
export interface ShopCall {
  at: number;
  path: string;
  key: string;
  args: Args;
  effect: boolean;
}

export interface Evidence {
  traces: Load['traces'];
  strikes: Strike[];
  calls: ShopCall[];
  actions: Action[];
  /** The log's entries about revisions of actions. */
  logged: { id: string; revision: number; status: string }[];
  verification: Awaited<ReturnType<typeof verify>>;
}

/** How long the log may stand still before what it lacks counts as missing. */
const logQuietMs = 60_000;

export async function gather(rig: Rig): Promise<Omit<Evidence, 'traces' | 'strikes'>> {
  const admin = new Client(rig.env.SECONDKEY_URL, 'admin', rig.env.SECONDKEY_TOKEN);
  await checksDone(rig, admin);
  const actions = await listAll(admin);

  const logged: Evidence['logged'] = [];
  const awaited = new Set(
    actions.flatMap(({ id, revision }) =>
      Array.from({ length: revision }, (_, index) => `${id} ${index + 1}`),
    ),
  );
  for (let size = 0, grewAt = Date.now(); awaited.size > 0 && Date.now() - grewAt < logQuietMs; ) {
    await setTimeout(500);
    for (const { statement } of await until('the log is read', () => readLog(admin, size))) {
      [size, grewAt] = [size + 1, Date.now()];
      if (statement.type !== 'secondkey.action.v1') continue;
      const { revision, status } = statement.claims as Pick<Action, 'revision' | 'status'>;
      logged.push({ id: statement.subject, revision, status });
      awaited.delete(`${statement.subject} ${revision}`);
    }
  }

  // Verdicts and receipts have topics of their own, and may reach the log after the last revision.
  let verification: Evidence['verification'];
  const deadline = Date.now() + logQuietMs;
  do {
    await until('the log is anchored', () => ok(admin.send('POST', '/v1/audit/anchors')));
    verification = await verify(rig);
  } while (
    verification.code === 0 &&
    verification.unanchored + verification.inFlight > 0 &&
    Date.now() < deadline
  );

  return { actions, logged, verification, calls: await ledgerOf(rig) };
}

async function listAll(admin: Client, filter = ''): Promise<Action[]> {
  const actions: Action[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const query = `?limit=200${filter}${cursor && `&cursor=${encodeURIComponent(cursor)}`}`;
    const { items, nextCursor } = await until('the actions are listed', () => admin.list(query));
    actions.push(...items);
    cursor = nextCursor;
  }
  return actions;
}

async function ledgerOf({ ledger }: Rig): Promise<ShopCall[]> {
  return (await readFile(ledger, 'utf8'))
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** A check can be a minute from its next look. What is unsettled after that is for the judges. */
async function checksDone(rig: Rig, admin: Client): Promise<void> {
  const keys = new Set((await ledgerOf(rig)).flatMap(({ key, effect }) => (effect ? key : [])));
  const isSettled = async () => !(await listAll(admin, '&status=unknown')).some(({ id }) => keys.has(id));
  await until('the checks have looked', isSettled, 75_000).catch(() => {});
}

/** `secondkey audit verify`, of the live log or of an export. */
export async function verify(rig: Rig, ...file: string[]) {
  const { code, stdout, stderr } = await rig.cli('audit', 'verify', '--json', ...file);
  const { entries = 0, anchors = 0, unanchored = 0, inFlight = 0, faults = [] } = JSON.parse(stdout || '{}');
  return {
    code,
    entries,
    anchors,
    unanchored,
    inFlight,
    complaint: stdout ? JSON.stringify(faults.slice(0, 3)) : stderr,
  };
}
