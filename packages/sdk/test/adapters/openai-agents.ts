import { Agent, RunState, run, setTracingDisabled } from '@openai/agents';
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from '@openai/agents/testing';
import { approvalId, gateAgent, resume, tool } from 'secondkey/sdk/openai-agents';
import { bodyOf, clientOf, schemas } from './tools.ts';

export * as framework from '@openai/agents';
export * as adapter from 'secondkey/sdk/openai-agents';
export { clientOf };

setTracingDisabled(true);

/** Makes the calls, and once they are answered, says what it was told. */
export function scriptedModel(calls, steps = 1) {
  const step = modelResponder(({ request: { input } }) => {
    const results = [input]
      .flat()
      .filter(
        ({ type, callId }) =>
          type === 'function_call_result' && calls.some(({ id }) => id === callId.split('_')[0]),
      );
    if (results.length < steps * calls.length)
      return calls.map(({ id, name, args }) => functionCall(name, args, { callId: id }));
    return [
      assistantMessage(
        JSON.stringify(
          Object.fromEntries(results.map(({ callId, output }) => [callId, output.text ?? output])),
        ),
      ),
    ];
  });
  return new ScriptedModel([step, step, step, step]);
}

export const imagePart = (data) => ({
  type: 'image',
  image: { mediaType: 'image/png', data: new Uint8Array(Buffer.from(data, 'base64')) },
});

export const toolsOf = (job, extra = {}) =>
  Object.entries(schemas).map(([name, parameters]) =>
    tool({ name, description: name, parameters, execute: bodyOf(job, name, approvalId), ...extra }),
  );

export async function play(job) {
  const { calls, options, saved, forced } = job;
  const agent = new Agent({ name: 'support', model: scriptedModel(calls, job.steps), tools: toolsOf(job) });
  gateAgent(clientOf(job), agent, options);
  const state = saved && (await RunState.fromString(agent, saved));
  if (forced) state.approve(state.getInterruptions()[0], { alwaysApprove: true });
  const result = await run(agent, state ? await resume(state) : 'Help');
  return result.interruptions.length > 0
    ? { saved: result.state.toString() }
    : { told: JSON.parse(result.finalOutput) };
}
