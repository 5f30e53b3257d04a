import { isFinal, isKind, kinds } from '@secondkey/protocol';
import { Appointments } from './appointments.ts';
import { type Objection, objectionToHistory } from './authority.ts';
import { Emergencies } from './emergencies.ts';
import { Endings } from './endings.ts';
import { Halts } from './halts.ts';
import { HistoryRules } from './history-rules.ts';
import type { Inspected } from './inspect.ts';
import { Remembrances } from './remembrances.ts';
import { Roster } from './roster.ts';
import { type Run, runOf } from './runs.ts';
import { SpillJsonMap } from './spill-json.ts';
import { type History, inOrder, type LoggedReceipt, type Step } from './steps.ts';

/** Gathers each action's entries until it has ended, checks them, and then keeps only its ending. */
export class Histories {
  readonly roster = new Roster();
  readonly emergencies = new Emergencies();
  readonly appointments = new Appointments();
  actionCount = 0;
  readonly #isWhole: boolean;
  readonly #runs = new SpillJsonMap<Run>();
  readonly #halts = new Halts();
  readonly #rules = new HistoryRules();
  readonly #open = new SpillJsonMap<History>();
  readonly #ended = new Endings();
  readonly #remembered = new Remembrances();

  /** A proof is no whole log, so nothing follows from what it lacks of other actions. */
  constructor({ isWhole }: { isWhole: boolean }) {
    this.#isWhole = isWhole;
  }

  add({ seq, statement, steps, tests }: Inspected): Objection | undefined {
    if (isKind(statement, kinds.principal) && !this.roster.add(seq, statement))
      return { seq, cause: 'it repeats a revision of a principal' };
    if (isKind(statement, kinds.receipt)) return this.#addReceipt({ seq, statement });
    if (isKind(statement, kinds.revocation)) return this.#remembered.addRevocation(seq, statement);
    if (isKind(statement, kinds.halt)) this.#halts.add(seq, statement);
    if (isKind(statement, kinds.setting)) this.appointments.addSetting(seq, statement);
    if (isKind(statement, kinds.emergency)) this.emergencies.addRecord(seq, statement);
    if (tests && this.#isWhole) this.#rules.addVerdict(statement.subject, tests);
    return steps && this.#addRevision(statement.subject, steps);
  }

  /** What stands against the actions that have not been closed, and against the log as a whole. Ask once, at the end. */
  objections(): Objection[] {
    const open = Array.from(this.#open, ([id, history]) => {
      this.#keepForWholeLog(id, history);
      return naming(id, objectionToHistory(history, this.roster));
    });
    return [
      ...open,
      ...this.#ended.objections(),
      ...this.#remembered.objections(),
      ...this.roster.objections(),
      ...this.emergencies.objections(this.roster, this.#isWhole),
      ...this.appointments.objections(this.roster),
      this.#halts.objectionIn(this.#runs),
      this.#rules.objectionIn(this.#runs),
    ].filter((objection) => objection !== undefined);
  }

  #addReceipt(receipt: LoggedReceipt): Objection | undefined {
    const { subject } = receipt.statement;
    const history = this.#take(subject);
    if (history) return this.#settle(subject, { ...history, receipts: [...history.receipts, receipt] });
    const cause = this.#ended.addReceipt(receipt);
    return cause ? naming(subject, { seq: receipt.seq, cause }) : undefined;
  }

  /** An action is settled only once a whole revision is in, so that no step is judged without those beside it. */
  #addRevision(id: string, steps: Step[]): Objection | undefined {
    if (steps[0]?.statement.claims.revision === 1) this.actionCount++;
    const history = this.#take(id);
    for (const step of steps) {
      this.appointments.addStep(step);
      const objection = this.#remembered.addStep(step);
      if (objection) return objection;
      const cause = history ? undefined : this.#ended.addStep(step);
      if (cause) return naming(id, { seq: step.seq, cause });
    }
    return history && this.#settle(id, { ...history, steps: [...history.steps, ...steps] });
  }

  /** Undefined if the action has been closed. */
  #take(id: string): History | undefined {
    return this.#open.take(id) ?? (this.#ended.has(id) ? undefined : { steps: [], receipts: [] });
  }

  /** Closes an action that has ended with nothing against it, and puts any other back. */
  #settle(id: string, history: History): Objection | undefined {
    const { steps } = history;
    const hasEnded = steps.some(({ statement }) => isFinal(statement.claims.status));
    const objection = hasEnded ? objectionToHistory(history, this.roster) : undefined;
    if (!hasEnded || objection) {
      this.#open.put(id, history);
      return objection?.incomplete ? undefined : naming(id, objection);
    }

    const last = inOrder(steps).at(-1);
    const grant = steps.find(({ statement }) => statement.claims.grant)?.statement.claims.grant;
    if (last) this.#ended.end(last, grant?.claim);
    this.#keepForWholeLog(id, history);
    return undefined;
  }

  #keepForWholeLog(id: string, history: History): void {
    this.emergencies.addHistory(history);
    const run = runOf(history);
    if (run) this.#runs.put(id, run);
  }
}

function naming(id: string, objection: Objection | undefined): Objection | undefined {
  return objection && { ...objection, cause: `${objection.cause} (${id})` };
}
