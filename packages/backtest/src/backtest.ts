import { ConfigError } from '@secondkey/config';
import { lostCounts, type Policy } from '@secondkey/policy-file';
import {
  ActionClaims,
  dataOf,
  isFinal,
  isRecheck,
  jsonOrUndefined,
  kinds,
  LogLine,
  peekStatement,
  type Statement,
  type StepClaims,
  stepsOf,
} from '@secondkey/protocol';
import { z } from 'zod';
import { RecordedPolicies } from './policies.ts';
import { Reorder } from './reorder.ts';
import { replayOf, type Step } from './replay.ts';
import { type Report, Tally } from './report.ts';

/** How much of the log is held back, for steps that Kafka delivered out of order to find their place. */
const windowBytesMax = 32 * 2 ** 20;
/** Roughly what a step costs without its body. */
const stepBytes = 256;

const Entry = z.object({ statement: z.string() });

/** Takes a log line by line. It believes what it reads: checking a log is for `audit verify`. */
export class Backtest {
  entries = 0;
  readonly #tally = new Tally();
  readonly #policies = new RecordedPolicies();
  readonly #steps: Reorder<Step>;
  readonly #candidate: Policy;
  #position = 0;

  constructor(candidate: Policy, windowBytes = windowBytesMax) {
    this.#candidate = candidate;
    this.#steps = new Reorder(windowBytes, replayOf(candidate, this.#policies, this.#tally));
  }

  add(input: unknown): void {
    const line = LogLine.safeParse(input).data;
    const statement = line && statementOf(line.entry);
    if (!statement) throw this.#malformed();
    if (statement.type === kinds.action.type) this.#addRevision(statement, line.body);
    if (statement.type === kinds.policy.type && line.body !== null)
      this.#policies.add(statement.subject, dataOf(line.body));
    this.#policies.noteUse(statement);
    this.entries++;
  }

  finish(): Report {
    if (this.entries === 0) throw new ConfigError('The log is empty. Make an export with `audit export`.');
    this.#steps.end();
    const inForce = this.#policies.latest();
    return {
      lostCounts: inForce ? lostCounts(inForce, this.#candidate) : null,
      observing: this.#candidate.observing,
      ...this.#tally.report(this.#steps.late),
    };
  }

  #addRevision({ subject: id, time, claims: unchecked }: Statement, body: string | null): void {
    const claims = ActionClaims.safeParse(unchecked).data;
    if (!claims) throw this.#malformed();
    const position = (this.#position = claims.position ?? this.#position);
    if (claims.revision === 1) this.#tally.actions++;

    for (const [index, each] of stepsOf(claims).entries()) {
      const { status, code, tripped = [] } = each;
      const step = { id, position, status, isEdited: code === 'edited', now: Date.parse(time) };
      if (takesVerdict(each, index))
        this.#steps.add({ ...step, verdict: { body, tripped }, bytes: stepBytes + (body?.length ?? 0) });
      else if (this.#candidate.marks.size > 0 && (status === 'executing' || status === 'executed')) {
        const ending = status === 'executed' ? body : null;
        this.#steps.add({ ...step, verdict: null, ending, bytes: stepBytes + (ending?.length ?? 0) });
      } else if (isFinal(status)) this.#steps.add({ ...step, verdict: null, bytes: stepBytes });
    }
  }

  #malformed(): ConfigError {
    const cause = `Entry ${this.entries} is not well-formed, or a line before it is missing.`;
    return new ConfigError(`${cause} Check the log with \`audit verify\`.`);
  }
}

/** Whether it is an action's second step, and judged. Revision 2 begins with a recheck if revision 1 had the verdict. */
function takesVerdict({ revision, evaluation }: StepClaims, index: number): boolean {
  if (evaluation === undefined || revision + index !== 2) return false;
  if (revision === 1) return true;
  const statement = peekStatement(evaluation);
  return !statement || !isRecheck(statement);
}

export function statementOf(entry: string): Statement | undefined {
  const jws = Entry.safeParse(jsonOrUndefined(entry)).data?.statement;
  return jws ? peekStatement(jws) : undefined;
}
