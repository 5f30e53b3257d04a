import { AsyncLocalStorage } from 'node:async_hooks';
import { isDeepStrictEqual } from 'node:util';
import { type Call, defaultWaitMs, type Secondkey } from './client.ts';
import { NoEffect } from './error.ts';
import { check, perform } from './gated-call.ts';
import { callKey } from './key.ts';
import { type Outcome, refused } from './outcome.ts';
import { whyNotPlain } from './plain-json.ts';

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

/** One call by the model, after the tool's schema has applied its defaults and transforms. */
export interface ToolCall<Host> {
  id: string | undefined;
  /** Tells it from earlier calls with the same id, if there were any. Some providers number calls anew in each step. */
  step?: string | undefined;
  tool: string;
  input: unknown;
  host: Host;
  signal?: AbortSignal | undefined;
}

const running = new AsyncLocalStorage<string>();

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

  /** The outcome of a call for which the run should pause. Runs nothing. */
  async pending(call: ToolCall<Host>): Promise<Outcome | undefined> {
    if (this.#options.mode !== 'pause' || faultIn(call)) return undefined;
    const [proposal, options] = this.#proposal(call);
    const outcome = await check(this.#client, proposal, options);
    return outcome.status === 'pending' ? outcome : undefined;
  }

  /** The only way to a tool's body. A framework's own approval merely leads here. */
  async perform(
    call: ToolCall<Host>,
    run: (sealed: Args) => Promise<unknown>,
    limitMs?: number,
  ): Promise<Outcome> {
    const fault = faultIn(call);
    if (fault) return refused(fault);
    const [proposal, options] = this.#proposal(call);
    return perform(this.#client, proposal, {
      ...options,
      waitMs: Math.min(options.waitMs ?? defaultWaitMs, limitMs ?? Infinity),
      run: (sealed, { approvalId: id }) => running.run(id, run, sealed),
    });
  }

  #proposal({ id = '', step, tool, input, host, signal }: ToolCall<Host>) {
    const read = <Value extends object | string | undefined>(setting: Setting<Value, Host>) =>
      typeof setting === 'function' ? setting(host) : setting;
    const runId = read(this.#options.runId);
    if (!runId) throw new TypeError(`The call of ${tool} has no runId`);
    const call = { tool, args: input as Args, context: { ...read(this.#options.context), runId } };
    const key = step ? callKey(runId, id, step) : callKey(runId, id);
    return [call, { key, waitMs: this.#options.waitMs, signal }] as const;
  }
}

const faultIn = ({ id, input }: ToolCall<unknown>) =>
  id ? whyNotPlain(input) : 'It has no tool call id, so a repeat of it could not be known.';

/** The `step` of a call after this many with its id. */
export const stepAfter = (earlier: number) => (earlier > 0 ? String(earlier) : undefined);

export function cannotGate(tool: string, why: string): Error {
  return new TypeError(`Cannot gate ${tool}: ${why}. To let it run unseen, list it under "ungated".`);
}

export function matches(input: unknown, sealed: Args): boolean {
  return !whyNotPlain(input) && isDeepStrictEqual(JSON.parse(JSON.stringify(input)), sealed);
}

/** Refuses sealed arguments, such as an edit's, that the tool's own schema rejects or would change. */
export async function vet(sealed: Args, parse: (args: Args) => unknown): Promise<void> {
  try {
    if (!matches(await parse(structuredClone(sealed)), sealed)) throw new Error('it would change them');
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error);
    throw new NoEffect(`The tool's schema does not take the approved arguments: ${why}`);
  }
}
