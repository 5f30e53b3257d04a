import { generateText, stepCountIs, tool } from 'ai';
import * as mocks from 'ai/test';
import { approvalId, gateTools, resume } from 'secondkey/sdk/ai';
import { bodyOf, clientOf, schemas } from './tools.ts';

export * as framework from 'ai';
export * as adapter from 'secondkey/sdk/ai';
export { clientOf };

const { MockLanguageModelV4, MockLanguageModelV3 } = { ...mocks };
const Model = MockLanguageModelV4 ?? MockLanguageModelV3;
export const major = MockLanguageModelV4 ? 7 : 6;

const answer = (unified, content) => ({
  content,
  finishReason: { unified },
  usage: { inputTokens: {}, outputTokens: {} },
  warnings: [],
});
const partsOf = (messages, type) =>
  messages.flatMap(({ content }) => content).filter((part) => part.type === type);

/** Makes the calls, and once they are answered, says what it was told. */
export function scriptedModel(calls, steps = 1) {
  const doGenerate = async ({ prompt }) => {
    const results = partsOf(prompt, 'tool-result');
    const toPart = ({ id, name, args }) => ({
      type: 'tool-call',
      toolCallId: id,
      toolName: name,
      input: JSON.stringify(args),
    });
    if (results.length < steps * calls.length) return answer('tool-calls', calls.map(toPart));
    const told = results.map(({ toolCallId, output }) => [
      toolCallId,
      ['text', 'content'].includes(output.type) ? output.value : JSON.stringify(output.value ?? output),
    ]);
    return answer('stop', [{ type: 'text', text: JSON.stringify(Object.fromEntries(told)) }]);
  };
  return new Model({ doGenerate });
}

export const imagePart = (data) => ({ type: 'image-data', mediaType: 'image/png', data });
const toModelOutput = ({ output }) => ({ type: 'content', value: output });

function approveAll(messages) {
  const toAnswer = ({ approvalId: id }) => ({
    type: 'tool-approval-response',
    approvalId: id,
    approved: true,
  });
  return [...messages, { role: 'tool', content: partsOf(messages, 'tool-approval-request').map(toAnswer) }];
}

export async function play(job) {
  const { calls, options, saved, forced, settings } = job;
  const own = Object.entries(schemas).map(([name, inputSchema]) => [
    name,
    tool({
      inputSchema,
      execute: bodyOf(job, name, approvalId),
      ...(name === 'photograph' && { toModelOutput }),
    }),
  ]);
  const tools = gateTools(clientOf(job), job.tools ?? Object.fromEntries(own), options);
  let messages = [{ role: 'user', content: 'Help' }];
  if (saved) messages = forced ? approveAll(JSON.parse(saved)) : await resume(tools, JSON.parse(saved));
  if (!messages) return { saved };
  const result = await generateText({
    model: scriptedModel(calls, job.steps),
    tools,
    messages,
    stopWhen: stepCountIs(4),
    ...settings,
  });
  if (result.text) return { told: JSON.parse(result.text) };
  return { saved: JSON.stringify([...messages, ...(result.responseMessages ?? result.response.messages)]) };
}
