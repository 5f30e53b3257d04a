import type { Action, JsonObject, ToolInfo } from '@secondkey/protocol';
import { type Call, Secondkey, SecondkeyError } from '@secondkey/sdk';
import { Transport } from '@secondkey/sdk/internal';
import type { Origin } from './context.ts';
import { isSpent, seriesName } from './series.ts';

/** Short, so that a silent gate is reported well before the MCP client gives up. */
const retryForMs = 5000;
const progressEveryMs = 5000;

interface Series {
  length: number;
  lastId: string | null;
  isDelivered?: boolean;
}

/** One request, for as long as it is held. */
export interface Hold {
  origin: Origin;
  timeLeft: () => number;
  signal: AbortSignal;
  /** Set if the client wants to hear how its call stands. */
  onProgress?: (action: Action) => void;
  /** Gives the id of the action that the request waits for, even if the answer to its proposal never came. */
  findAction?: () => Promise<string>;
}

export interface Outcome {
  action: Action;
  tool: ToolInfo | undefined;
  /** The action had ended before this request, which a model that wanted a new call must be told. */
  stored: boolean;
  /** From now on, the same call is a new one. */
  isFresh: boolean;
}

/**
 * Turns one agent's MCP calls into actions, which are the only state. Looking for a call's action goes on after its
 * client has left, as that action may have to be cancelled.
 */
export class Calls {
  readonly #client: Secondkey;
  readonly #transport: Transport;
  readonly #holdMs: number;

  constructor({ url, token, holdMs }: { url: string; token: string; holdMs: number }) {
    this.#client = new Secondkey({ url, token, retryForMs });
    this.#transport = new Transport({ url, token, retryForMs });
    this.#holdMs = holdMs;
  }

  /** A gateway has no function to run for a `run: agent` tool. */
  async tools(signal?: AbortSignal): Promise<ToolInfo[]> {
    return (await this.#client.tools({ signal })).filter(({ runBy }) => runBy === 'executor');
  }

  make(tool: ToolInfo, args: JsonObject, hold: Hold, repeated?: Action): Promise<Outcome> {
    const { context, isRunNamed } = hold.origin;
    // A read that leaves marks is made again in a new run, which must have them too.
    const isRead = tool.risk === 'read' || tool.material !== undefined;
    const isByRun = isRunNamed || (isRead && tool.leavesMarks === true);
    const call = { tool: tool.name, args, context };
    return this.#join(tool, call, seriesName(call, isByRun), hold, repeated);
  }

  async collect(ticket: string, tools: ToolInfo[], hold: Hold): Promise<Outcome> {
    hold.findAction = async () => ticket;
    const action = await this.#settle(await this.#read(ticket), hold);
    const tool = tools.find(({ name }) => name === action.tool);
    return this.#deliver(action, tool, false, hold);
  }

  /** A repeat names the action that it follows, so sending it twice adds one action and not two. */
  async repeat(ticket: string, tools: ToolInfo[], hold: Hold): Promise<Outcome> {
    const action = await this.#read(ticket);
    const tool = tools.find(({ name }) => name === action.tool);
    if (!tool) throw new SecondkeyError('unknown_tool', 'The tool of that call is not offered here.', 404);
    if (!action.final) return this.collect(action.id, tools, hold);
    // It is judged on the marks of the run that asks for it.
    const { onBehalfOf, userRequest } = action.context;
    const origin = { ...hold.origin, context: { onBehalfOf, userRequest, ...hold.origin.context } };
    return this.make(tool, action.edit?.original ?? action.args, Object.assign(hold, { origin }), action);
  }

  /** Cancels what a request was waiting for, unless it has started. */
  async withdraw({ findAction }: Hold): Promise<void> {
    if (findAction) await this.#cancel(await findAction());
  }

  async #cancel(id: string): Promise<void> {
    try {
      await this.#client.cancel(id, { comment: 'The MCP client cancelled its request.' });
    } catch (error) {
      if (!(error instanceof SecondkeyError && error.code === 'too_late')) throw error;
      const { supersededBy } = await this.#client.get(id);
      if (supersededBy) await this.#cancel(supersededBy);
    }
  }

  /** Joins the last action of the call's series, or proposes the next. Racing requests derive the same key. */
  async #join(tool: ToolInfo, call: Call, name: string, hold: Hold, repeated?: Action): Promise<Outcome> {
    const { length, lastId, isDelivered = false } = await this.#series(name);
    if (lastId !== null) hold.findAction = async () => lastId;
    const last = lastId === null ? undefined : await this.#read(lastId);

    const isRepeat = repeated?.final && repeated.id === last?.id;
    if (last && !isRepeat && !isSpent({ action: last, isDelivered }, tool, this.#holdMs))
      return this.#deliver(await this.#settle(last, hold), tool, last.final, hold);

    const next = await this.#propose(call, name, length + 1, hold);
    return this.#deliver(await this.#settle(next, hold), tool, false, hold);
  }

  async #propose(call: Call, name: string, place: number, hold: Hold): Promise<Action> {
    const { signal, timeLeft } = hold;
    const key = `${name}.${place}`;
    signal.throwIfAborted();
    hold.findAction = async () => (await this.#client.propose(call, { key })).id;
    try {
      const waitMs = Math.min(timeLeft(), progressEveryMs);
      return await this.#client.propose(call, { key, waitMs, until: 'pending', signal });
    } catch (error) {
      if (!(error instanceof SecondkeyError && error.code === 'idempotency_conflict')) throw error;
      // The same call with another context took this place first.
      const { lastId } = await this.#series(name);
      if (lastId === null) throw error;
      return this.#read(lastId);
    }
  }

  /** Waits until the action has an outcome or the hold is over. */
  async #settle(first: Action, hold: Hold): Promise<Action> {
    const { signal, timeLeft, onProgress } = hold;
    let action = first;
    hold.findAction = async () => action.id;
    while (!action.final && action.status !== 'unknown' && action.runBy !== 'agent' && timeLeft() > 0) {
      onProgress?.(action);
      const waitMs = Math.min(timeLeft(), onProgress ? progressEveryMs : Infinity);
      const until = action.status === 'proposed' ? 'pending' : undefined;
      action = await this.#client.wait(action.id, { waitMs, until, signal });
    }
    return action;
  }

  /** Tells the gate that the client has had this outcome, if that makes the same call again a new one. */
  async #deliver(action: Action, tool: ToolInfo | undefined, stored: boolean, { signal }: Hold) {
    const isSpentIf = (isDelivered: boolean) =>
      tool !== undefined && isSpent({ action, isDelivered }, tool, this.#holdMs);
    if (isSpentIf(true) && !isSpentIf(false)) {
      // Without it, the next identical call only gets this answer again, with a notice.
      await this.#transport
        .send({ method: 'POST', path: `/actions/${action.id}/delivery`, body: {}, once: true, signal })
        .catch(() => {});
    }
    return { action, tool, stored, isFresh: isSpentIf(true) };
  }

  #series(name: string): Promise<Series> {
    return this.#transport.send({ method: 'GET', path: `/series/${name}` });
  }

  /** The action as it stands, or the one that has replaced it. */
  #read(id: string): Promise<Action> {
    return this.#client.wait(id, { waitMs: 0 });
  }
}
