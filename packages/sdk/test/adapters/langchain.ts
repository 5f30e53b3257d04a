import { AIMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { Command, MemorySaver } from '@langchain/langgraph';
import { createAgent, tool } from 'langchain';
import { approvalId, gateTools } from 'secondkey/sdk/langchain';
import { bodyOf, clientOf, schemas } from './tools.ts';

export * as graph from '@langchain/langgraph';
export * as prebuilt from '@langchain/langgraph/prebuilt';
export * as framework from 'langchain';
export * as adapter from 'secondkey/sdk/langchain';
export { clientOf };

/** Makes the calls, and once they are answered, says what it was told. */
export function scriptedModel(calls, steps = 1) {
  const step = (messages) => {
    const results = messages.filter(({ type }) => type === 'tool');
    if (results.length < steps * calls.length) return new AIMessage({ content: '', tool_calls: calls });
    return new AIMessage(
      JSON.stringify(Object.fromEntries(results.map((result) => [result.tool_call_id, result.content]))),
    );
  };
  return fakeModel().respond(step).respond(step).respond(step).respond(step);
}

export const imagePart = (data) => ({ type: 'image', mimeType: 'image/png', data });

export const toolsOf = (job) =>
  Object.entries(schemas).map(([name, schema]) =>
    tool(bodyOf(job, name, approvalId), { name, description: name, schema }),
  );

// The checkpointer holds its JSON as bytes. As text it can go to another process.
const bytesAsText = (_, value) =>
  value instanceof Uint8Array ? { text: new TextDecoder().decode(value) } : value;
const textAsBytes = (_, value) => (value?.text === undefined ? value : new TextEncoder().encode(value.text));

export async function play(job) {
  const { calls, saved, forced } = job;
  const { runId, ...options } = job.options;
  const checkpointer = Object.assign(new MemorySaver(), saved && JSON.parse(saved, textAsBytes));
  const tools = gateTools(clientOf(job), toolsOf(job), options);
  const agent = createAgent({ model: scriptedModel(calls, job.steps), tools, checkpointer });
  const wakeUp = forced ? new Command({ resume: { decisions: [{ type: 'approve' }] } }) : null;
  const result = await agent.invoke(saved ? wakeUp : { messages: 'Help' }, {
    configurable: { thread_id: runId },
  });
  if (!result.__interrupt__) return { told: JSON.parse(result.messages.at(-1).content) };
  return {
    saved: JSON.stringify({ storage: checkpointer.storage, writes: checkpointer.writes }, bytesAsText),
  };
}
