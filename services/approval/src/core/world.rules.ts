import type { Allowance, Marks, Rejection } from '@secondkey/authority';
import {
  claimsOfSteps,
  type Draft,
  type Emergency,
  type Halt,
  type Kind,
  kinds,
  type SignedRecord,
  type StepClaims,
} from '@secondkey/protocol';
import {
  type Account,
  type ActionState,
  type Memory,
  needsOf,
  type RefusedVotes,
  type Resource,
  type RulesInForce,
} from './state.rules.ts';

/** Loaded rows that know which of them have been written. Null marks one that was removed. */
export class Rows<Row> {
  readonly written: Map<string, Row | null>;
  readonly #rows: Map<string, Row>;
  /** Whether a key may be read. A command sees only the rows that it has declared. */
  readonly isDeclared: (key: string) => boolean;

  constructor(
    rows = new Map<string, Row>(),
    written = new Map<string, Row | null>(),
    isDeclared: (key: string) => boolean = () => true,
  ) {
    this.#rows = rows;
    this.written = written;
    this.isDeclared = isDeclared;
  }

  /** Undefined always means that there is no such row, never that it was not loaded. */
  get(key: string): Row | undefined {
    if (!this.isDeclared(key)) throw new Error('a command read a row that it had not declared');
    return this.#rows.get(key);
  }

  values(): Row[] {
    return [...this.#rows].filter(([key]) => this.isDeclared(key)).map(([, row]) => row);
  }

  /** The same rows, of which only some may be read. */
  only(isDeclared: (key: string) => boolean): Rows<Row> {
    return new Rows(this.#rows, this.written, isDeclared);
  }

  copy(): Rows<Row> {
    return new Rows(new Map(this.#rows), new Map(), this.isDeclared);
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

/** The steps that the running command has taken on one action, and the action as they leave it. */
export interface Unsigned {
  earlier: StepClaims[];
  last: StepClaims;
  state: ActionState;
  attributes?: Pick<Draft<unknown, unknown>, 'tests' | 'terms'>;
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
  readonly marks: Rows<Marks>;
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
  /** Whose records those are, with null for what holds for every tenant. */
  readonly tenants: Set<string | null>;
  readonly revisions: ActionState[];
  /** By action. Empty between commands. */
  readonly unsigned: Map<string, Unsigned>;
  readonly random: () => string;
  readonly sign: <Data, Claims>(kind: Kind<Data, Claims>, draft: Draft<Data, Claims>) => SignedRecord;
}

type Declared = Partial<Record<(typeof rowKinds)[number], string[]>>;

/** One step of the rules, with the keys of the rows that it needs. An action's own resource, allowances, marks, backlog and voters come with it. */
export interface Command<Result> extends Declared {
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
  'marks',
  'rejections',
  'backlogs',
  'refusedVotes',
  'memories',
  'rulesInForce',
  'emergencies',
  'settings',
] as const;
export const rowKinds = ['actions', 'accounts', ...keyedKinds] as const;

/**
 * Runs a command on the rows that it has declared. Reading any other throws, even if it is loaded for another
 * command of the group, since a forgotten key would otherwise read as a limit unused or a resource free.
 */
export function runCommand<Result>(world: World, command: Command<Result>): Result {
  const needs = (command.actions ?? []).flatMap((id) => {
    const state = world.actions.get(id);
    return state ? needsOf(state) : [];
  });
  const view = { ...world };
  for (const kind of rowKinds) {
    const isDeclared = (key: string) => command[kind]?.includes(key) || needs.includes(`${kind}/${key}`);
    Object.assign(view, { [kind]: world[kind].only(isDeclared) });
  }
  const result = command.run(view);
  signRevisions(view);
  world.position = view.position;
  return result;
}

/** Makes one record of each action's steps so far, and gives the statements by action. */
export function signRevisions(world: World): Map<string, string> {
  const statements = new Map<string, string>();
  for (const [subject, { earlier, last, state, attributes }] of world.unsigned) {
    const { action: data } = state;
    const claims = claimsOfSteps(earlier, last);
    const record = add(world, kinds.action, { subject, tenant: data.tenant, data, claims, ...attributes });
    statements.set(subject, record.statement);
    world.revisions.push(state);
  }
  world.unsigned.clear();
  return statements;
}

/** The rows that any of these commands needs, for one that runs them all. */
export function rowsOf(...commands: Command<unknown>[]): Declared {
  return Object.fromEntries(
    rowKinds.map((kind) => [kind, commands.flatMap((command) => command[kind] ?? [])]),
  );
}

function add<Data, Claims>(
  world: World,
  kind: Kind<Data, Claims>,
  draft: Omit<Draft<NoInfer<Data>, NoInfer<Claims>>, 'at'>,
): SignedRecord {
  const record = world.sign(kind, { ...draft, at: world.now });
  world.records.push(record);
  world.tenants.add(draft.tenant);
  return record;
}

/** Adds a record that is no revision. A revision takes its position at its first step. */
export const emit: typeof add = (world, kind, draft) => {
  world.position++;
  return add(world, kind, draft);
};
