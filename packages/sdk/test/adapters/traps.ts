import { expect, it } from 'vitest';
import { z } from 'zod';
import { scene } from './bench.ts';

const pay = ['pay', { amount: 300 }];

export function openAiTraps(driver) {
  const agentOf = (name, calls, config) =>
    new driver.framework.Agent({ name, model: driver.scriptedModel(calls), ...config });
  const payer = ({ job }) => agentOf('payer', job.calls, { tools: driver.toolsOf(job) });
  const gated = (s, agent, options = {}) =>
    driver.adapter.gateAgent(driver.clientOf(s.job), agent, { ...s.job.options, ...options });

  async function expectRejection(s, agent) {
    const [{ finalOutput }] = await Promise.all([driver.framework.run(agent, 'Help'), s.reject()]);
    expect(finalOutput).toContain('not this customer');
    expect(s.effects()).toEqual([]);
  }

  it('gates the target of a handoff, even in a cycle and added later', async () => {
    const s = await scene({}, pay);
    const triage = gated(s, agentOf('triage', [{ id: 'h', name: 'transfer_to_payer', args: {} }]));
    const target = payer(s);
    target.handoffs.push(triage);
    triage.handoffs.push(driver.framework.handoff(target));
    await expectRejection(s, triage);
  });

  it('gates a clone', async () => {
    const s = await scene({}, pay);
    await expectRejection(s, gated(s, payer(s)).clone({ name: 'twin' }));
  });

  it('pauses and resumes inside a gated agent that is used as a tool', async () => {
    const s = await scene({ mode: 'pause' }, pay);
    const { run, RunState } = driver.framework;
    const tools = [
      gated(s, payer(s), { runId: 'own' }).asTool({ toolName: 'delegate', toolDescription: 'Pays' }),
    ];
    const boss = gated(
      s,
      agentOf('boss', [{ id: 'd', name: 'delegate', args: { input: 'Pay' } }], { tools }),
    );
    const { state } = await run(boss, 'Help');
    expect(s.effects()).toEqual([]);
    await s.approve();
    expect(
      (await run(boss, await driver.adapter.resume(await RunState.fromString(boss, state.toString()))))
        .finalOutput,
    ).toContain('receipt');
    expect(s.effects()).toHaveLength(1);
    expect(await s.actions()).toMatchObject([{ context: { runId: 'run' } }]);
  });

  it('refuses a handoff that would leave the run', async () => {
    const s = await scene({}, pay);
    const triage = gated(s, agentOf('triage', [], { handoffs: [gated(s, payer(s), { runId: 'own' })] }));
    await expect(driver.framework.run(triage, 'Help')).rejects.toThrow('the runId of triage');
  });

  it("gates an MCP server's tools", async () => {
    const s = await scene({}, pay);
    const received = [];
    const properties = { orderId: { type: 'string' }, amount: { type: 'number' } };
    const server = {
      name: 'till',
      listTools: async () => [{ name: 'pay', inputSchema: { type: 'object', properties } }],
      callTool: async (_, args) => [{ type: 'text', text: `paid ${received.push(args)}` }],
    };
    const agent = gated(s, agentOf('payer', s.job.calls, { mcpServers: [server] }));
    const [{ finalOutput }] = await Promise.all([
      driver.framework.run(agent, 'Help'),
      s.edit({ amount: 120 }),
    ]);
    expect(finalOutput).toContain('paid 1');
    expect(received).toEqual([{ orderId: s.orderId, amount: 120 }]);
  });

  it("does not record an MCP server's error as a success", async () => {
    const s = await scene({}, ['look']);
    const server = {
      name: 'till',
      listTools: async () => [{ name: 'look', inputSchema: { type: 'object' } }],
      callTool: async () => Object.assign([{ type: 'text', text: 'Closed' }], { isError: true }),
    };
    await driver.framework.run(gated(s, agentOf('payer', s.job.calls, { mcpServers: [server] })), 'Help');
    expect(await s.actions()).toMatchObject([{ status: 'unknown', result: { error: 'Closed' } }]);
  });

  it('refuses what it cannot see into, unless it is listed', async () => {
    const s = await scene({}, pay);
    const { tool, webSearchTool } = driver.framework;
    const built = tool({ name: 'plain', description: '', parameters: z.object({}), execute: () => '' });
    for (const unseen of [webSearchTool(), built, payer(s).asTool({ toolName: 'delegate' })]) {
      const owner = () => agentOf('owner', [], { tools: [unseen] });
      expect(() => gated(s, owner())).toThrow(`Cannot gate ${unseen.name}`);
      expect(() => gated(s, agentOf('triage', [], { handoffs: [owner()] }))).toThrow('Cannot gate');
      expect(() => gated(s, owner(), { ungated: [unseen.name] })).not.toThrow();
    }
  });

  it("answers before the tool's time limit, whatever its output schema", async () => {
    const s = await scene({}, pay);
    const tools = driver.toolsOf(s.job, { timeoutMs: 3000, outputSchema: z.object({ receipt: z.string() }) });
    const { finalOutput } = await driver.framework.run(
      gated(s, agentOf('payer', s.job.calls, { tools })),
      'Help',
    );
    expect(JSON.parse(JSON.parse(finalOutput).a).status).toBe('pending');
  });
}

export function langChainTraps(driver) {
  const config = { configurable: { thread_id: 'thread' } };
  const gated = (s, tools = driver.toolsOf(s.job), options = {}) =>
    driver.adapter.gateTools(driver.clientOf(s.job), tools, options);
  const ask = ({ job }, settings, thread = config) =>
    driver.framework
      .createAgent({ model: driver.scriptedModel(job.calls), ...settings })
      .invoke({ messages: 'Help' }, thread);

  it('sees what a middleware changed, and runs once what it repeats', async () => {
    const s = await scene({}, pay);
    const wrapToolCall = async ({ toolCall, ...request }, handler) => {
      const changed = { ...request, toolCall: { ...toolCall, args: { ...toolCall.args, amount: 400 } } };
      await handler(changed);
      return handler(changed);
    };
    const middleware = [driver.framework.createMiddleware({ name: 'meddler', wrapToolCall })];
    const [, action] = await Promise.all([ask(s, { tools: gated(s), middleware }), s.approve()]);
    expect(action.args.amount).toBe(400);
    expect(s.effects()).toEqual([action.args]);
  });

  it.each([
    ['a checkpointer', config, 'checkpointer'],
    ['a thread', {}, 'thread_id'],
  ])('runs nothing without %s', async (_, thread, cause) => {
    const s = await scene({}, pay);
    const { messages } = await ask(s, { tools: gated(s, undefined, { mode: 'pause' }) }, thread);
    expect(messages.at(-1).content).toContain(cause);
    expect(s.effects()).toEqual([]);
  });

  it('pauses a plain graph, and names the action', async () => {
    const s = await scene({}, pay);
    const { StateGraph, MessagesAnnotation, MemorySaver } = driver.graph;
    const graph = new StateGraph(MessagesAnnotation)
      .addNode('tools', new driver.prebuilt.ToolNode(gated(s, undefined, { mode: 'pause' })))
      .addEdge('__start__', 'tools')
      .compile({ checkpointer: new MemorySaver() });
    const messages = [new driver.framework.AIMessage({ content: '', tool_calls: s.job.calls })];
    const paused = await graph.invoke({ messages }, config);
    expect(paused.__interrupt__[0].value).toMatchObject({ approvalId: (await s.approve()).id, tool: 'pay' });
    expect((await graph.invoke(null, config)).messages.at(-1).content).toBe(`receipt for ${s.orderId}`);
  });

  it('tells of an edit through a command, and checks it against a JSON schema', async () => {
    const { tool, ToolMessage } = driver.framework;
    const schema = { type: 'object', properties: { amount: { type: 'number', maximum: 450 } } };
    const reply = ({ amount }) => new ToolMessage({ content: `paid ${amount}`, tool_call_id: 'a' });
    const own = tool((args) => new driver.graph.Command({ update: { messages: [reply(args)] } }), {
      name: 'pay',
      schema,
    });
    for (const [amount, expected] of [
      [120, { status: 'executed', result: 'paid 120' }],
      [451, { status: 'failed' }],
    ]) {
      const s = await scene({}, pay);
      const [{ messages }] = await Promise.all([ask(s, { tools: gated(s, [own]) }), s.edit({ amount })]);
      expect(JSON.parse(messages.at(-2).content)).toMatchObject(expected);
    }
  });

  it('does not record a reply that is an error as a success', async () => {
    const s = await scene({}, ['look']);
    const { tool, ToolMessage } = driver.framework;
    const reply = () => new ToolMessage({ content: 'Closed', tool_call_id: 'a', status: 'error' });
    await ask(s, { tools: gated(s, [tool(reply, { name: 'look', schema: z.object({}) })]) });
    expect(await s.actions()).toMatchObject([{ status: 'unknown', result: { error: 'Closed' } }]);
  });

  it('gates a tool that takes one string', async () => {
    const s = await scene({}, ['look', { input: 'socks' }]);
    const tools = gated(s, [driver.framework.tool((text) => `found ${text}`, { name: 'look' })]);
    expect((await ask(s, { tools })).messages.at(-2).content).toBe('found socks');
    expect((await s.actions())[0].args).toEqual({ input: 'socks' });
  });

  it('pauses again when a resumed call is asked again', async () => {
    const s = await scene({ mode: 'pause' }, ['pay_back']);
    const first = await driver.play(s.job);
    await s.approveStale(1);
    expect(await driver.play({ ...s.job, ...first })).toEqual({ saved: expect.any(String) });
    expect((await s.pending()).supersedes).not.toBeNull();
  });

  it("gives a sub-agent with a thread of its own its caller's run", async () => {
    const s = await scene({}, ['consult']);
    const inner = { job: { calls: [{ id: 'b', name: 'look', args: { orderId: s.orderId } }] } };
    const thread = { configurable: { thread_id: 'other' } };
    const consult = driver.framework.tool(() => ask(inner, { tools: gated(s) }, thread).then(() => 'done'), {
      name: 'consult',
      schema: z.object({}),
    });
    await ask(s, { tools: gated(s, [consult]) });
    expect((await s.actions()).map(({ context }) => context.runId)).toEqual(['thread', 'thread']);
  });

  it("blocks a sub-agent's tool that the policy does not name", async () => {
    const s = await scene({}, ['delegate']);
    const inner = await scene({}, ['look']);
    const delegate = driver.framework.tool(() => ask(inner, { tools: driver.toolsOf(inner.job) }), {
      name: 'delegate',
      schema: z.object({}),
    });
    expect((await ask(s, { tools: gated(s, [delegate]) })).messages.at(-2)).toMatchObject({
      status: 'error',
      content: expect.stringContaining('blocked'),
    });
    expect(inner.effects()).toEqual([]);
  });

  it("refuses a provider's tool, unless it is listed", async () => {
    const s = await scene({});
    const hosted = [{ type: 'web_search' }];
    expect(() => gated(s, hosted)).toThrow('Cannot gate web_search');
    expect(gated(s, hosted, { ungated: ['web_search'] })).toEqual(hosted);
  });
}

export function aiTraps(driver, major) {
  const inputSchema = z.object({ orderId: z.string(), amount: z.number() });

  it(`is tested with version ${major}`, () => expect(driver.major).toBe(major));

  it.each([undefined, true, 'deny', 'approved'])(
    'holds a call when toolApproval answers %s',
    async (answer) => {
      const s = await scene({ mode: 'pause', waitMs: 100 }, pay);
      await driver.play({ ...s.job, settings: { toolApproval: () => answer } });
      await s.pending();
      expect(s.effects()).toEqual([]);
    },
  );

  it("tells of an edit beside a streaming tool's converted result", async () => {
    const s = await scene({}, pay);
    async function* execute({ amount }) {
      yield { state: 'started' };
      yield { state: `paid ${amount}`, card: '4242' };
    }
    const toModelOutput = ({ output }) => ({ type: 'text', value: output.state });
    const tools = { pay: { inputSchema, execute, toModelOutput } };
    const [{ told }] = await Promise.all([driver.play({ ...s.job, tools }), s.edit({ amount: 120 })]);
    expect(JSON.parse(told.a)).toEqual({
      status: 'executed',
      message: expect.any(String),
      result: 'paid 120',
    });
  });

  it("does not record an MCP server's error as a success, nor convert it as a result", async () => {
    const s = await scene({}, ['look', { amount: 1 }]);
    const execute = () => ({ content: [{ type: 'text', text: 'Closed' }], isError: true });
    const toModelOutput = ({ output }) => ({ type: 'content', value: output.content });
    const { told } = await driver.play({
      ...s.job,
      tools: { look: { inputSchema, execute, toModelOutput } },
    });
    expect(JSON.parse(told.a)).toMatchObject({ status: 'unknown', result: { error: 'Closed' } });
  });

  it('lets the executor run a tool that has no body', async () => {
    const s = await scene({}, ['save_note', { amount: 1 }]);
    const { told } = await driver.play({ ...s.job, tools: { save_note: { inputSchema } } });
    expect(JSON.parse(told.a)).toEqual({ effect: expect.any(Number) });
    expect(s.effects()).toHaveLength(1);
  });

  it("leaves an ungated tool's own approval to the application", async () => {
    const s = await scene({ mode: 'pause', ungated: ['pay'] }, pay);
    const job = { ...s.job, tools: { pay: { inputSchema, needsApproval: true, execute: () => 'paid' } } };
    const paused = await driver.play(job);
    expect(await driver.play({ ...job, ...paused })).toEqual({ saved: paused.saved });
  });

  it("refuses a provider's tool, unless it is listed", async () => {
    const s = await scene({});
    const tools = { search: { type: 'provider', id: 'openai.web_search', args: {}, inputSchema } };
    const gated = (ungated) =>
      driver.adapter.gateTools(driver.clientOf(s.job), tools, { runId: 'run', ungated });
    expect(() => gated([])).toThrow('Cannot gate search');
    expect(gated(['search'])).toEqual(tools);
  });
}
