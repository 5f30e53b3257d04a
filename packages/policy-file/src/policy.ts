import type { Place } from '@secondkey/config/files';
import type {
  Ask,
  JsonObject,
  MatchedRule,
  Observing,
  Payload,
  Repeats,
  Risk,
  RunTerms,
} from '@secondkey/protocol';
import type { Part, Programs } from '@secondkey/shell';
import type { Expression } from './cel/expression.ts';
import type { Counter } from './counts.ts';
import type { Use } from './cel/uses.ts';
import type { Database, Databases } from './databases.ts';
import type { FactSource } from './facts.ts';
import type { Credentials } from './http/credentials.ts';
import type { Endpoint } from './http/endpoint.ts';
import type { HttpRun } from './http/run.ts';
import type { MarksCondition, MarkSource } from './marks.ts';
import type { PostgresRun } from './postgres.ts';
import type { McpResponse, ResponseTest } from './response.ts';
import type { AgentRun } from './run.ts';
import type { ArgsCheck } from './schema/args.ts';
import type { McpRun, Server } from './servers.ts';
import type { Shape } from './shape.ts';
import type { Summary } from './summary.ts';

export interface PolicySource {
  text: string;
  /** The text of the lock file, if there is one. */
  lock: string | null;
}

export interface Policy extends PolicySource {
  /** SHA-256 of the file, and of its lock file after a NUL. */
  version: string;
  /** The tools that are known by name. A pattern can admit others. */
  names: readonly string[];
  servers: ReadonlyMap<string, Server>;
  databases: Databases;
  /** By the service that uses them. */
  databasesUsed: Record<'facts' | 'run', readonly Database[]>;
  /** Every address in the file, by the service that uses it. */
  endpoints: Record<'facts' | 'run', readonly Endpoint[]>;
  defaults: Settings;
  /** As CEL reads them. */
  constants: unknown;
  programs: Programs;
  /** The functions and types that SQL may use without being unknown, beside the built-in ones. */
  sqlFunctions: ReadonlySet<string>;
  /** The hash of each rule with `remember`. */
  rememberable: readonly string[];
  counters: readonly Counter[];
  /** The names of the marks that its tools leave. */
  marks: ReadonlySet<string>;
  /** Undefined if all of it is enforced. */
  observing: Observing | undefined;
  tool(name: string): Tool | undefined;
}

/** Who is asked, and how long they have. */
export interface Review extends Omit<Ask, 'rule' | 'remember'> {
  expiresInMs: number;
}

export interface Rule extends MatchedRule {
  /** Null if the rule always matches. */
  when: Expression<boolean> | null;
  /** Its own `mode` as written or, among a tool's rules, as it holds for that tool. */
  isObserved?: boolean;
  readsParts?: boolean;
  /** Whether the content of a call that it blocks is kept nowhere. */
  withholds?: boolean;
  /** False only if `when` surely reads neither the facts nor the arguments before an edit. */
  mayReadGrounds?: boolean;
  review: Review;
  remember?: {
    ruleHash: string;
    forMs: number;
    max: number | null;
    by?: { source: string; value: Expression<string> };
    each?: Expression<string[]>;
  };
  /** Whether it is one of the file's own rules, for every tool. */
  isCommon?: boolean;
  /** With this, the rule matches only if the approval service finds that history says so too. */
  history?: History;
}

/** `ref` names the rule within the whole policy. */
export type History = { ref: string } & (
  | MarksCondition
  | { kind: 'firstSeen'; source: string; value: Expression<string> }
  | { kind: 'over'; sum?: Expression<number>; by?: Expression<string>; max: number; windowMs: number }
);

/** What every entry of a file is compiled with. */
export interface Shared {
  review: Review;
  constants: Shape;
  credentials: ReadonlyMap<string, Credentials>;
  marks: Policy['marks'];
  databases: Databases;
  sqlFunctions: ReadonlySet<string>;
  /** Of all that a rule's meaning rests on beside its own text. */
  hash: string;
}

/** What one entry of the file can set, and a more specific entry can replace. */
export interface Settings {
  description?: string;
  args?: JsonObject;
  irreversible?: string;
  /** The share of allowed calls that get a spot check. */
  sample?: number;
  summary?: Summary;
  parts?: Expression<Part[]>;
  readsWhen?: Expression<boolean>;
  resource?: Expression<string>;
  editorMayApprove?: Expression<boolean>;
  requireOnBehalfOf?: boolean;
  rememberRejection?: number | 'never';
  eraseAfter?: number;
  undo?: OtherCall;
  check?: Check;
  failedWhen?: ResponseTest<McpResponse>;
  repeats?: Repeats;
}

/** What one entry of the file says about the facts that an approval rests on. */
export interface Binding {
  /** The entry's own facts, for which alone its `mayChange` speaks. */
  facts: readonly string[];
  uses: readonly Use[];
  mayChange?: Expression<boolean>;
}

export interface OtherCall {
  tool: string;
  args: [name: string, value: Expression<unknown>][];
  place: Place;
}

export interface Check extends OtherCall {
  withinMs: number;
  isFound(payload: Payload, result: unknown): ReturnType<Expression<boolean>>;
}

export type Run = AgentRun | HttpRun | McpRun | PostgresRun;

/** All that the file says about one tool's name. */
export interface Tool extends Settings {
  /** Of what a call does. Rules are left out: a changed rule is for the recheck to judge. */
  hash: string;
  risk: Risk;
  /** Whether its default review, and its faults, are only observed. Each rule says for itself. */
  isObserved?: boolean;
  checkArgs: ArgsCheck;
  /** In place of a `summary`, for the built-in tool. */
  describe?(args: JsonObject): string | undefined;
  /** Who else may not approve a call of the built-in tool. */
  bars?(args: JsonObject): string[];
  facts: readonly FactSource[];
  marks?: readonly MarkSource[];
  bindings: readonly Binding[];
  rules: readonly Rule[];
  defaultReview: Review;
  run: Run;
  repeats: Repeats;
  terms: RunTerms;
}
