import { groupCommit } from '@secondkey/async';
import { ConfigError } from '@secondkey/config';
import {
  type Action,
  defaultTenant,
  Emergency,
  isKind,
  type Kind,
  kinds,
  openRecord,
  openStatement,
  Principal,
  stepsOf,
} from '@secondkey/protocol';
import { type Journal, type JournalEntry, Outbox, type Recovering } from '@secondkey/runtime';
import { type Carried, carriedIn } from '../actions/carried.rules.ts';
import { takeReceipt } from '../actions/outcome.rules.ts';
import { type Commit, loadWorld, saveWorld } from '../core/commit.ts';
import { accountKey, isAdmin } from '../core/state.rules.ts';
import { type Command, runCommand } from '../core/world.rules.ts';
import { adoptEnactment } from '../policies/enactment.rules.ts';
import { createReads } from '../reads.ts';
import { noteRestore } from '../requests/fates.sql.ts';
import { newToken } from '../sign-in/auth.ts';
import {
  adoptAction,
  adoptEmergency,
  adoptEmergencyReview,
  adoptHalt,
  adoptPrincipal,
  adoptSetting,
  endOpen,
  haltRestored,
} from './catch-up.rules.ts';

const ofKind = <Claims>(entries: JournalEntry[], kind: Kind<unknown, Claims>) =>
  entries.flatMap(({ statement, ...entry }) => (isKind(statement, kind) ? { ...entry, statement } : []));

const byRevision = (...[a, b]: { statement: { claims: { revision: number } } }[]) =>
  (a?.statement.claims.revision ?? 0) - (b?.statement.claims.revision ?? 0);

/** Records stay in the outbox until the service starts. */
function offlineCommit({ db, author }: Recovering): Commit {
  const outbox = new Outbox(db, 'approval', () => Promise.reject(new Error('the service is stopped')));
  return groupCommit<Command<unknown>, unknown>(async (commands) => {
    const world = await loadWorld(db, author, commands);
    const loadedAt = world.position;
    const results = commands.map((command) => runCommand(world, command));
    if (
      await saveWorld(db, world, { loadedAt, copy: 'recovery', outbox: outbox.stage(world.records).params })
    )
      return results;
    throw new ConfigError('An approval service is running. Stop every service, and recover again.');
  }) as Commit;
}

/** Brings a restored approval service up to the log, ends what is still open, and halts every tenant. */
export async function catchUp(
  approval: Recovering,
  journal: Journal,
  onToken: (admin: string, token: string) => void,
) {
  const { db, logTrust } = approval;
  const commit = offlineCommit(approval);
  const reads = createReads(db);
  const principals: Principal[] = [];
  const untaken: JournalEntry[] = [];
  let actions = 0;

  function disbelieve({ statement: { type, subject } }: JournalEntry): never {
    throw new ConfigError(`The log's ${type} about ${subject} is not signed by a key in trusted.json.`);
  }
  const believe = <Claims>(entry: JournalEntry, kind: Kind<unknown, Claims>) =>
    openStatement(entry.jws, kind, logTrust) ?? disbelieve(entry);
  async function open<Data>(entry: JournalEntry | undefined, kind: Kind<Data>) {
    const body = await entry?.body();
    if (!entry || !body) return undefined;
    const opened = openRecord({ key: '', body, statement: entry.jws }, kind, logTrust);
    return opened.ok ? opened : disbelieve(entry);
  }
  const dataOf = async <Data>(entry: JournalEntry | undefined, kind: Kind<Data>) =>
    (await open(entry, kind))?.data;

  /** A direct verdict is carried by the first revision, and any other has an entry. */
  async function verdictOf(
    first: JournalEntry | undefined,
    entries: JournalEntry[],
  ): Promise<Carried | undefined> {
    const body = (await open(first, kinds.action))?.record.body;
    return (body && carriedIn(body)) || dataOf(ofKind(entries, kinds.verdict)[0], kinds.verdict);
  }

  async function followAction(entries: JournalEntry[]): Promise<void> {
    const logged = ofKind(entries, kinds.action).sort(byRevision);
    const latest = logged.at(-1);
    if (!latest) return;
    const steps = logged.flatMap(({ statement }) => stepsOf(statement.claims));
    const taken = steps.map(({ receipt }) => receipt?.id);
    untaken.push(...ofKind(entries, kinds.receipt).filter(({ statement }) => !taken.includes(statement.id)));
    const known = await reads.action(latest.statement.subject);
    if (latest.statement.claims.revision <= (known?.action.revision ?? 0)) return;

    const revisionOf = (entry: JournalEntry) => ({ ...believe(entry, kinds.action), jws: entry.jws });
    const wasJudged = steps.some(({ evaluation }) => evaluation);
    const verdict = wasJudged ? await verdictOf(logged[0], entries) : undefined;
    const snapshot = await dataOf(latest, kinds.action);
    await commit(
      adoptAction({ last: revisionOf(latest), revisions: logged.map(revisionOf), snapshot, verdict }),
    );
    actions++;
  }

  /** Principals of several tenants can share an id, and so a subject. */
  async function followPrincipals(entries: JournalEntry[]): Promise<void> {
    const logged = ofKind(entries, kinds.principal).sort(byRevision);
    for (const entry of new Map(logged.map((each) => [each.statement.tenant, each])).values()) {
      const { tenant, id, revision } = entry.statement.claims;
      const known = (await reads.account(accountKey(tenant, id)))?.principal;
      if (revision <= (known?.revision ?? 0)) continue;
      const { claims, time } = believe(entry, kinds.principal);
      const principal = Principal.parse(claims);
      // Someone must be able to give the others new tokens.
      const fresh =
        tenant === defaultTenant && isAdmin(principal) && !principal.disabled ? newToken() : undefined;
      await commit(adoptPrincipal(principal, known, Date.parse(time), fresh?.tokenHash));
      if (fresh) onToken(id, fresh.token);
      else if (!principal.disabled) principals.push(principal);
    }
  }

  async function followHalt(entries: JournalEntry[]): Promise<void> {
    const logged = ofKind(entries, kinds.halt);
    const halt = await dataOf(
      logged.find(({ statement }) => statement.claims.lifted) ?? logged[0],
      kinds.halt,
    );
    if (halt) await commit(adoptHalt(halt));
  }

  async function followEmergencies(entries: JournalEntry[]): Promise<void> {
    for (const entry of ofKind(entries, kinds.emergency)) {
      const { claims } = believe(entry, kinds.emergency);
      const emergency = Emergency.parse(claims);
      await commit(adoptEmergency(emergency));
      if (claims.event !== 'acknowledged' && claims.event !== 'flagged') continue;
      const data = await dataOf(entry, kinds.emergency);
      await commit(adoptEmergencyReview(emergency, data?.comment ?? null));
    }
  }

  async function followSetting(entries: JournalEntry[]): Promise<void> {
    const last = ofKind(entries, kinds.setting).at(-1);
    if (last) await commit(adoptSetting(believe(last, kinds.setting).claims));
  }

  async function followPolicy(entries: JournalEntry[]): Promise<void> {
    const last = ofKind(entries, kinds.enactment).at(-1);
    if (last) await commit(adoptEnactment(believe(last, kinds.enactment).claims));
  }

  for await (const subjects of journal) {
    const steps = [
      (entries: JournalEntry[]) => followAction(entries).then(() => followEmergencies(entries)),
      followPrincipals,
      followHalt,
      followSetting,
      followPolicy,
    ];
    await Promise.all(subjects.flatMap((entries) => steps.map((follow) => follow(entries))));
  }

  for (const entry of untaken) {
    const receipt = await dataOf(entry, kinds.receipt);
    if (receipt) await commit(takeReceipt(entry.statement.subject, entry.statement.id, receipt, 0));
  }
  const unended = await db.query<{ id: string }>(
    'SELECT id FROM approval.actions WHERE deadline IS NOT NULL',
  );
  const ended: Pick<Action, 'id' | 'tenant' | 'tool' | 'status'>[] = [];
  for (const { id } of unended) {
    const action = await commit(endOpen(id));
    if (action) ended.push({ id, tenant: action.tenant, tool: action.tool, status: action.status });
  }

  // A session that was ended after the backup would otherwise be back.
  await db.query('DELETE FROM approval.sessions');
  // So would a login's code that has been used.
  await db.query('DELETE FROM approval.enrolments');
  // So would a remembered approval, with its count of uses as it was then.
  await db.query(`DELETE FROM approval.keyed WHERE key LIKE 'memories/%'`);
  await noteRestore(db);
  const tenants = await db.query<{ tenant: string }>(
    `SELECT split_part(key, '/', 1) AS tenant FROM approval.accounts UNION SELECT $1::text ORDER BY 1`,
    [defaultTenant],
  );
  const halts = await Promise.all(tenants.map(({ tenant }) => commit(haltRestored(tenant))));
  return { actions, ended, halts, withoutToken: principals.map(({ tenant, id }) => ({ tenant, id })) };
}
