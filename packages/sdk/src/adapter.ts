import { AsyncLocalStorage } from 'node:async_hooks';
import { type Call, defaultWaitMs, type ProposeOptions, type Secondkey } from './client.ts';
import { NoEffect, SecondkeyError } from './error.ts';
import { check, perform, unstored } from './gated-call.ts';
import { callKey } from './key.ts';
import { noticeOf, type Outcome, refused } from './outcome.ts';
import { textPart } from './parts.ts';
import { whyNotPlain } from './plain-json.ts';
import { differsOnlyInDefaults, matches } from './shown.ts';

export type Args = Call['args'];

/** A value, or a way to read it from what the framework hands to a tool. */
type Setting<Value, Host> = Value | ((host: Host) => Value);

export interface AdapterOptions<Host> {
  /** Names the conversation, since a model's call ids may repeat in another. The same on resume. */
  runId: Setting<string, Host>;
  /** `wait` (the default) holds a call until it is decided; `pause` ends the run, to be resumed later. */
  mode?: 'wait' | 'pause';
  /** How long a call is held before the model is told that it is still pending. */
  waitMs?: number;
  /** What reviewers see beside each call. The same on resume. */
  context?: Setting<Omit<NonNullable<Call['context']>, 'runId'>, Host>;
  /** Tools to leave as they are. The gate never sees their calls. */
  ungated?: readonly string[];
}

/** One call by the model. */
export interface ToolCall<Host> {
  id: string | undefined;
  /** Tells it from earlier calls with the same id, if there were any. Some providers number calls anew in each step. */
  step?: string | undefined;
  tool: string;
  /** As `show` gives it, after the tool's schema has applied its defaults and transforms. */
  input: unknown;
  /** The model's own arguments, where a resume parses them again. */
  written?: unknown;
  host: Host;
  signal?: AbortSignal | undefined;
}

const running = new AsyncLocalStorage<string>();
/** The run of the call that started this agent, if it is a sub-agent. Marks hold only within a run. */
const outerRun = new AsyncLocalStorage<string>();

/** The approval id of the gated call that is running, to send downstream as an idempotency key. */
export function approvalId(): string {
  const id = running.getStore();
  if (!id) throw new Error('approvalId() works only inside a gated tool');
  return id;
}

/** What the adapters share: how a framework's call becomes an action. */
export class Adapter<Host> {
  readonly #client: Secondkey;
  readonly #options: AdapterOptions<Host>;

  constructor(client: Secondkey, options: AdapterOptions<Host>) {
    const { mode = 'wait', runId } = options;
    if (mode !== 'wait' && mode !== 'pause') throw new TypeError('mode must be "wait" or "pause"');
    if (!runId) throw new TypeError('runId is required: it keeps the calls of two conversations apart');
    this.#client = client;
    this.#options = options;
  }

  skips(tool: string): boolean {
    return this.#options.ungated?.includes(tool) ?? false;
  }

  pausesFor({ status }: Outcome): boolean {
    return this.#options.mode === 'pause' && status === 'pending';
  }

  /** The run that a call belongs to. */
  runOf(host: Host): string {
    return outerRun.getStore() ?? read(this.#options.runId, host);
  }

  /** Any gated agent that `work` starts makes its calls in this run. */
  sharingRun<Result>(host: Host, work: () => Result): Result {
    return outerRun.run(this.runOf(host), work);
  }

  /** The outcome of a call for which the run should pause. Runs nothing. */
  async pending(call: ToolCall<Host>): Promise<Outcome | undefined> {
    if (this.#options.mode !== 'pause' || faultIn(call)) return undefined;
    const outcome = await this.#propose(call, (proposal, options) => check(this.#client, proposal, options));
    return this.pausesFor(outcome) ? outcome : undefined;
  }

  /**
   * The only way to a tool's body. A framework's own approval merely leads here. A call that is asked again
   * at its claim waits, unless the framework `canPause` from inside a tool.
   */
  async perform(
    call: ToolCall<Host>,
    run: (sealed: Args) => Promise<unknown>,
    { limitMs, canPause }: { limitMs?: number; canPause?: boolean } = {},
  ): Promise<Outcome> {
    const fault = faultIn(call);
    if (fault) return refused(fault);
    const outcome = await this.#propose(call, (proposal, options) =>
      perform(this.#client, proposal, {
        ...options,
        waitMs: Math.min(options.waitMs ?? defaultWaitMs, limitMs ?? Infinity),
        until: canPause && this.#options.mode === 'pause' ? 'pending' : undefined,
        run: (sealed, { approvalId: id }) => this.sharingRun(call.host, () => running.run(id, run, sealed)),
      }),
    );
    // A repeat must not take the note for the tool's answer.
    const { result, message } = outcome;
    const isNote = typeof result === 'string' && result.startsWith(unstored);
    return isNote ? { ...outcome, result: null, message: `${message} ${result}` } : outcome;
  }

  /** A default such as the time or a random id is another on a resume. The call is still the one that was reviewed. */
  async #propose(call: ToolCall<Host>, send: (proposal: Call, options: ProposeOptions) => Promise<Outcome>) {
    const [proposal, options] = this.#proposal(call);
    const outcome = await send(proposal, options);
    if (outcome.status !== 'refused' || this.#options.mode !== 'pause' || !call.written) return outcome;
    const args = await this.#firstArgs(proposal, call.written, options).catch((error: unknown) => {
      if (!(error instanceof SecondkeyError)) throw error;
    });
    return args ? send({ ...proposal, args }, options) : outcome;
  }

  /** The arguments that this key was first used with, if they differ only in what the schema has filled in. */
  async #firstArgs(
    proposal: Call,
    written: unknown,
    { key, signal }: ProposeOptions,
  ): Promise<Args | undefined> {
    const conflicts = (args: Args) =>
      this.#client.propose({ ...proposal, args }, { key, signal }).then(
        () => false,
        (error: unknown) =>
          (error instanceof SecondkeyError && error.code === 'idempotency_conflict') || Promise.reject(error),
      );
    // Only under a key that is taken can no proposal make a new action.
    if (!(await conflicts(proposal.args))) return undefined;
    const { tool, context } = proposal;
    const { items } = await this.#client.list({ tool, runId: context?.runId, limit: 200, signal });
    for (const { edit, args } of items) {
      const first = edit?.original ?? args;
      if (differsOnlyInDefaults(first, proposal.args, written) && !(await conflicts(first))) return first;
    }
    return undefined;
  }

  #proposal({ id = '', step, tool, input, host, signal }: ToolCall<Host>) {
    const runId = read(this.#options.runId, host);
    if (!runId) throw new TypeError(`The call of ${tool} has no runId`);
    const context = { ...read(this.#options.context, host), runId: this.runOf(host) };
    const call = { tool, args: input as Args, context };
    const key = step ? callKey(runId, id, step) : callKey(runId, id);
    return [call, { key, waitMs: this.#options.waitMs, signal }] as const;
  }
}

const read = <Value extends object | string | undefined, Host>(setting: Setting<Value, Host>, host: Host) =>
  typeof setting === 'function' ? setting(host) : setting;

const faultIn = ({ id, input }: ToolCall<unknown>) =>
  id ? whyNotPlain(input) : 'It has no tool call id, so a repeat of it could not be known.';

/** The `step` of a call after this many with its id. */
export const stepAfter = (earlier: number) => (earlier > 0 ? String(earlier) : undefined);

export function cannotGate(tool: string, why: string): Error {
  return new TypeError(`Cannot gate ${tool}: ${why}. To let it run unseen, list it under "ungated".`);
}

export const isInGatedCall = () => running.getStore() !== undefined;

/** A result in parts stays in parts: a notice is one more, before them. */
export function withNotice<Part>(outcome: Outcome, parts: readonly Part[]) {
  const notice = noticeOf(outcome);
  return notice ? [textPart(notice), ...parts] : [...parts];
}

/** Parses sealed arguments, such as an edit's. Refuses those that the tool's own schema rejects or would change. */
export async function vet(sealed: Args, parse: (args: Args) => unknown): Promise<unknown> {
  try {
    const parsed = await parse(structuredClone(sealed));
    if (!matches(parsed, sealed)) throw new Error('it would change them');
    return parsed;
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error);
    throw new NoEffect(`The tool's schema does not take the approved arguments: ${why}`);
  }
}
