// A support agent with a script in place of a model. It needs only `fetch` and its own token: the shop's
// credentials stay with the gate.

export interface Call {
  tool: string;
  args: Record<string, unknown>;
  context?: Record<string, unknown>;
}

/** The fields of an action that an agent needs. /openapi.json has the rest. */
export interface Action {
  id: string;
  status: string;
  final: boolean;
  /** What happened and whether to try again. Hand it to the model as the tool's result. */
  message: string;
  result: unknown;
  supersededBy: string | null;
}

export interface Ticket {
  id: string;
  text: string;
  orderId: string;
  amount: number;
}

const waitSeconds = 30;

export function supportAgent(gateUrl: string, token: string) {
  async function request(
    path: string,
    init: { method?: string; body?: string; headers?: Record<string, string> } = {},
  ) {
    const response = await fetch(gateUrl + path, {
      ...init,
      headers: { ...init.headers, authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    });
    if (!response.ok) throw new Error(`the gate answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Action;
  }

  /** Answers once policy has spoken. The same key always gives the same action, so a repeat is harmless. */
  function propose(key: string, call: Call): Promise<Action> {
    return request(`/v1/actions?wait=${waitSeconds}&until=pending`, {
      method: 'POST',
      headers: { 'idempotency-key': key },
      body: JSON.stringify(call),
    });
  }

  /** Waits for the end, and follows a reviewer's edit to the action that replaced this one. */
  async function outcome(action: Action): Promise<Action> {
    while (action.supersededBy || !(action.final || action.status === 'unknown')) {
      action = await request(`/v1/actions/${action.supersededBy ?? action.id}?wait=${waitSeconds}`);
    }
    return action;
  }

  /** Each key comes from the ticket, so an agent that starts over picks up where it was. */
  async function askForRefund({ id, text, orderId, amount }: Ticket): Promise<Action> {
    const context = { runId: id, userRequest: text };
    const lookup = await outcome(
      await propose(`${id}/order`, { tool: 'get_order', args: { orderId }, context }),
    );
    if (lookup.status !== 'executed') return lookup;
    return propose(`${id}/refund`, {
      tool: 'issue_refund',
      args: { orderId, amount },
      context: { ...context, evidence: lookup.result },
    });
  }

  return { askForRefund, outcome };
}
