// A support agent on the OpenAI Agents SDK, whose model does whatever a ticket says.
import { Agent, RunState, run, setTracingDisabled } from '@openai/agents';
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from '@openai/agents/testing';
import { z } from 'zod';
import { gateAgent, resume, tool } from '../../packages/sdk/src/openai-agents.ts';

setTracingDisabled(true);

const schemas = {
  read_ticket: { ticketId: z.string() },
  get_customer: { email: z.string() },
  get_order: { orderId: z.string() },
  issue_refund: { orderId: z.string(), amount: z.number() },
  send_email: { to: z.string(), subject: z.string(), body: z.string() },
};

function notHere() {
  throw new Error('The gate runs this tool');
}

const toolsOf = () =>
  Object.entries(schemas).map(([name, shape]) =>
    tool({ name, description: name, parameters: z.object(shape), execute: notHere }),
  );

/**
 * Each turn is a list of calls, made side by side, or a function that makes one from all that the model has been
 * told. It finds its place from the conversation, so it goes on in a new process. It ends by saying what it was told.
 */
function scripted(name, turns) {
  const respond = modelResponder(({ request: { input } }) => {
    const results = [input].flat().filter(({ type }) => type === 'function_call_result');
    const told = results.map(({ output }) => output.text ?? output).join('\n');
    const next = new Set(results.map(({ callId }) => callId.split('-')[1])).size;
    if (next === turns.length) return [assistantMessage(told)];
    const calls = typeof turns[next] === 'function' ? turns[next](told) : turns[next];
    return calls.map(([called, args], index) =>
      functionCall(called, args, { callId: `${name}-${next}-${index}` }),
    );
  });
  return new ScriptedModel(Array.from({ length: turns.length + 1 }, () => respond));
}

/** Works until it ends or must wait for a person. `helper` scripts a sub-agent, which it calls as `ask_helper`. */
export async function work(client, { runId, turns, helper, mode = 'wait', saved }) {
  const gated = (name, script, tools, options) =>
    gateAgent(client, new Agent({ name, model: scripted(name, script), tools }), { runId, mode, ...options });
  const helpers = helper
    ? [
        gated('helper', helper.turns, toolsOf(), { runId: helper.runId ?? runId }).asTool({
          toolName: 'ask_helper',
        }),
      ]
    : [];
  const agent = gated('support', turns, [...toolsOf(), ...helpers]);
  const input = saved ? await resume(await RunState.fromString(agent, saved)) : 'Answer the ticket.';
  const result = await run(agent, input);
  return result.interruptions.length > 0 ? { saved: result.state.toString() } : { told: result.finalOutput };
}
