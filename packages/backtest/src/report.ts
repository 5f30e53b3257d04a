import { reviewerRoles, unenforced } from '@secondkey/authority';
import type { LostCount } from '@secondkey/policy-file';
import {
  defaultRuleId,
  type Evaluation,
  type Observing,
  shorten,
  type Status,
  type Verdict,
} from '@secondkey/protocol';
import type { Recorded } from './recorded.ts';

const overruledShownMax = 20;
const examplesPerChangeMax = 3;
/** Agents choose the names of tools, so past this many kinds of change the rest share one name. */
const changesMax = 1000;
const otherTools = '(others)';
const argsLengthMax = 300;

export type Cause =
  | 'erased'
  | 'fact_not_recorded'
  | 'field_not_recorded'
  | 'fact_moved'
  | 'facts_unavailable'
  | 'policy_not_recorded'
  | 'no_verdict';

/** How a person said no. A call is `repeated` if it was refused as the same as one just rejected. */
export type Objection = 'rejected' | 'edited' | 'repeated';

/** `rule` is the id of the rule that decided, or the code of a block that no rule made. */
interface Ruling {
  verdict: Verdict;
  rule: string;
}

export interface Example {
  id: string;
  tenant: string;
  tool: string;
  createdAt: string;
  /** As JSON text, which may be cut short. */
  args: string;
  to: Ruling;
}

export interface Change {
  tool: string;
  from: Ruling;
  to: Ruling;
  count: number;
  examples: Example[];
}

interface Load {
  before: number;
  after: number;
}

/** What one rule costs in attention. */
interface RuleLoad extends Load {
  tool: string;
  rule: string;
  /** Calls about which it would ask nobody, by a remembered approval. */
  covered: number;
  /** Of the calls that it would ask about: those that a person did review, and then rejected or edited. */
  reviewed: number;
  rejected: number;
  edited: number;
}

/** The calls that a rule would ask about or block, were it enforced. */
interface ObservedRule {
  tool: string;
  rule: string;
  asked: number;
  blocked: number;
}

export interface Report {
  /** Set if the candidate does not enforce everything. */
  observing?: Observing;
  observed: ObservedRule[];
  /** Since the last policy in the log. Null if that cannot be read. */
  lostCounts: LostCount[] | null;
  /** What a person said no to, and would now run unreviewed. */
  overruled: Record<Objection, number> & { examples: (Example & { objection: Objection })[] };
  actions: number;
  replayed: number;
  changed: number;
  changes: Change[];
  load: Load & { roles: (Load & { role: string })[]; rules: RuleLoad[] };
  editsNotMade: number;
  assumed: Tally['assumed'];
  notReplayed: Partial<Record<Cause, number>>;
  outOfOrder: number;
}

function rulingOf({ verdict, code, reason, rules }: Recorded | Evaluation): Ruling {
  if (code && code !== 'policy_rule') return { verdict, rule: code };
  const deciding = rules.filter((rule) => rule.verdict === verdict);
  return {
    verdict,
    rule: (deciding.find((rule) => rule.reason === reason) ?? deciding[0])?.id ?? defaultRuleId,
  };
}

export function exampleOf({ id, tenant, tool, createdAt, args }: Recorded, evaluation: Evaluation): Example {
  return {
    id,
    tenant,
    tool,
    createdAt,
    args: shorten(JSON.stringify(args), argsLengthMax),
    to: rulingOf(evaluation),
  };
}

/** The counts of a report, and a bounded number of examples. */
export class Tally {
  actions = 0;
  /** Outcomes that nobody can know. */
  readonly assumed = { ran: 0, approved: 0, notApproved: 0 };
  readonly #overruled: Report['overruled'] = { rejected: 0, edited: 0, repeated: 0, examples: [] };
  readonly #changes = new Map<string, Change>();
  readonly #load: Load = { before: 0, after: 0 };
  readonly #roles = new Map<string, Load>();
  readonly #rules = new Map<string, RuleLoad>();
  readonly #observed = new Map<string, ObservedRule>();
  readonly #skipped: Report['notReplayed'] = {};
  #replayed = 0;
  #editsNotMade = 0;

  skip(cause: Cause): void {
    this.#skipped[cause] = (this.#skipped[cause] ?? 0) + 1;
  }

  dropEdit(recorded: Recorded): void {
    this.#editsNotMade++;
    this.#addLoad('before', recorded.tool, recorded);
  }

  overrule(objection: Objection, example: Example): void {
    const { examples } = this.#overruled;
    this.#overruled[objection]++;
    if (examples.length < overruledShownMax) examples.push({ ...example, objection });
  }

  /** Gives the function that counts how the call ended. */
  compare(
    recorded: Recorded,
    evaluation: Evaluation,
    isRemembered: boolean,
  ): (ending: Status, isEdited: boolean) => void {
    const { tool, verdict, coveredBy } = recorded;
    this.#replayed++;
    if (!coveredBy) this.#addLoad('before', tool, recorded);
    if (isRemembered) for (const load of this.#rulesOf(tool, evaluation)) load.covered++;
    else this.#addLoad('after', tool, evaluation);
    this.#addObserved(tool, evaluation);
    if (verdict !== evaluation.verdict) this.#addChange(recorded, evaluation);

    const reviewed = verdict === 'ask' && !coveredBy && !isRemembered ? this.#rulesOf(tool, evaluation) : [];
    return (ending, isEdited) => {
      for (const load of reviewed) {
        load.reviewed++;
        if (ending === 'rejected') load.rejected++;
        if (isEdited) load.edited++;
      }
    };
  }

  #rulesOf(name: string, { asks }: Pick<Evaluation, 'asks'>): RuleLoad[] {
    return asks.map(({ rule }) => {
      const tool = this.#rules.size < changesMax || this.#rules.has(`${name} ${rule}`) ? name : otherTools;
      const counts = { before: 0, after: 0, covered: 0, reviewed: 0, rejected: 0, edited: 0 };
      const load = this.#rules.get(`${tool} ${rule}`) ?? { tool, rule, ...counts };
      this.#rules.set(`${tool} ${rule}`, load);
      return load;
    });
  }

  #addObserved(name: string, evaluation: Evaluation): void {
    for (const { rule, verdict } of unenforced(evaluation)) {
      const tool =
        this.#observed.size < changesMax || this.#observed.has(`${name} ${rule}`) ? name : otherTools;
      const row = this.#observed.get(`${tool} ${rule}`) ?? { tool, rule, asked: 0, blocked: 0 };
      this.#observed.set(`${tool} ${rule}`, row);
      row[verdict === 'ask' ? 'asked' : 'blocked']++;
    }
  }

  #addChange(recorded: Recorded, evaluation: Evaluation): void {
    const [from, to] = [rulingOf(recorded), rulingOf(evaluation)];
    const keyOf = (tool: string) => JSON.stringify([tool, from, to]);
    const hasRoom = this.#changes.size < changesMax || this.#changes.has(keyOf(recorded.tool));
    const tool = hasRoom ? recorded.tool : otherTools;
    const change = this.#changes.get(keyOf(tool)) ?? { tool, from, to, count: 0, examples: [] };
    this.#changes.set(keyOf(tool), change);
    if (change.count++ < examplesPerChangeMax) change.examples.push(exampleOf(recorded, evaluation));
  }

  report(outOfOrder: number): Omit<Report, 'lostCounts'> {
    const changes = [...this.#changes.values()].sort((one, other) => other.count - one.count);
    const roles = [...this.#roles].map(([role, load]) => ({ role, ...load }));
    const judged = Object.values(this.#skipped).reduce(
      (sum, count) => sum + count,
      this.#replayed + this.#editsNotMade,
    );
    return {
      overruled: this.#overruled,
      actions: Math.max(this.actions, judged),
      replayed: this.#replayed,
      changed: changes.reduce((sum, { count }) => sum + count, 0),
      changes,
      load: {
        ...this.#load,
        roles: roles.sort((one, other) => one.role.localeCompare(other.role, 'en')),
        rules: [...this.#rules.values()].sort((one, other) => other.after - one.after),
      },
      observed: [...this.#observed.values()].sort(
        (one, other) => other.asked + other.blocked - one.asked - one.blocked,
      ),
      editsNotMade: this.#editsNotMade,
      assumed: this.assumed,
      notReplayed: { ...this.#skipped, ...(this.actions > judged && { no_verdict: this.actions - judged }) },
      outOfOrder,
    };
  }

  #addLoad(side: keyof Load, tool: string, { asks }: Pick<Evaluation, 'asks'>): void {
    for (const load of this.#rulesOf(tool, { asks })) load[side]++;
    if (asks.length > 0) this.#load[side]++;
    for (const role of reviewerRoles(asks)) {
      const load = this.#roles.get(role) ?? { before: 0, after: 0 };
      this.#roles.set(role, load);
      load[side]++;
    }
  }
}
