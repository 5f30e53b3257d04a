import type { Allowance, Draft, Emergency, Halt, Kind, Rejection, SignedRecord } from '@secondkey/protocol';
import type { RefusedVotes } from '../reviews/refused-votes.rules.ts';
import type { Memory, RulesInForce } from '../remembered/remembered.rules.ts';
import type { Account, ActionState, Resource } from './state.rules.ts';

/** Loaded rows that know which of them have been written. Null marks one that was removed. */
export class Rows<Row> {
  readonly written = new Map<string, Row | null>();
  readonly #rows: Map<string, Row>;

  constructor(loaded: Iterable<[string, Row]> = []) {
    this.#rows = new Map(loaded);
  }

  get(key: string): Row | undefined {
    return this.#rows.get(key);
  }

  values(): Row[] {
    return [...this.#rows.values()];
  }

  copy(): Rows<Row> {
    return new Rows(this.#rows);
  }

  set(key: string, row: Row): void {
    this.#rows.set(key, row);
    this.written.set(key, row);
  }

  delete(key: string): void {
    this.#rows.delete(key);
    this.written.set(key, null);
  }
}

/**
 * All that the rules can see and do during one group commit. It is in memory and holds the time, the
 * randomness and the signing as given values, so the rules do no I/O and a test can replay them.
 */
export interface World {
  readonly now: number;
  /** The service's count of changes. Each record moves it on by one, and so must a change that has none. */
  position: number;
  readonly actions: Rows<ActionState>;
  readonly accounts: Rows<Account>;
  readonly resources: Rows<Resource>;
  readonly allowances: Rows<Allowance>;
  readonly seen: Rows<true>;
  readonly rejections: Rows<Rejection>;
  readonly backlogs: Rows<number>;
  readonly refusedVotes: Rows<RefusedVotes>;
  readonly memories: Rows<Memory>;
  readonly rulesInForce: Rows<RulesInForce>;
  /** Each person's emergency approvals, by the key of their account. */
  readonly emergencies: Rows<Emergency[]>;
  readonly settings: Rows<boolean>;
  /** The key of the account that each login leads to. */
  readonly logins: Rows<string>;
  /** Every halt in force. */
  readonly halts: Rows<Halt>;
  /** What this commit puts in the outbox, and the revisions among it. */
  readonly records: SignedRecord[];
  readonly revisions: ActionState[];
  readonly random: () => string;
  readonly sign: <Data, Claims>(kind: Kind<Data, Claims>, draft: Draft<Data, Claims>) => SignedRecord;
}

/** One step of the rules, with the keys of the rows that it needs. An action's own resource, allowances and backlog come with it. */
export interface Command<Result> {
  actions?: string[];
  accounts?: string[];
  resources?: string[];
  logins?: string[];
  allowances?: string[];
  seen?: string[];
  rejections?: string[];
  backlogs?: string[];
  refusedVotes?: string[];
  memories?: string[];
  rulesInForce?: string[];
  emergencies?: string[];
  settings?: string[];
  /** One of `actions` that most likely does not exist yet. */
  creates?: string;
  /** Roughly how much text it brings or loads, if that can be much. */
  bytes?: number;
  run(world: World): Result;
  /** Whether a later commit checks this result again, so that it may come from rows that are out of date. */
  isProvisional?(result: Result): boolean;
}

/** Rows that are only ever read by their key share one table, under `<kind>/<key>`. */
export const keyedKinds = [
  'resources',
  'logins',
  'allowances',
  'seen',
  'rejections',
  'backlogs',
  'refusedVotes',
  'memories',
  'rulesInForce',
  'emergencies',
  'settings',
] as const;
export const rowKinds = ['actions', 'accounts', ...keyedKinds] as const;

/** The rows that any of these commands needs, for one that runs them all. */
export function rowsOf(...commands: Command<unknown>[]): Pick<Command<never>, (typeof rowKinds)[number]> {
  return Object.fromEntries(
    rowKinds.map((kind) => [kind, commands.flatMap((command) => command[kind] ?? [])]),
  );
}

export function emit<Data, Claims>(
  world: World,
  kind: Kind<Data, Claims>,
  draft: Omit<Draft<NoInfer<Data>, NoInfer<Claims>>, 'at'>,
): SignedRecord {
  const record = world.sign(kind, { ...draft, at: world.now });
  world.records.push(record);
  world.position++;
  return record;
}
