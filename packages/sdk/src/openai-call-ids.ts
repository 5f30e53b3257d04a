// Some providers number tool calls anew in each step. The Agents SDK takes a known id for a call that it has made
// already, before the gate sees it, so such a call gets a new id as it leaves the model.
import type { Model, ModelRequest, ModelResponse } from '@openai/agents';

const wrapped = new WeakSet<Model>();

function renumbered<Output extends ModelResponse['output'][number]>(
  { input }: ModelRequest,
  output: Output[],
): Output[] {
  const used = new Set(
    [input]
      .flat()
      .flatMap((item) => (typeof item === 'object' && item.type === 'function_call' ? item.callId : [])),
  );
  return output.map((item) => {
    if (item.type !== 'function_call' || !used.has(item.callId)) return item;
    let number = 2;
    while (used.has(`${item.callId}_${number}`)) number++;
    return { ...item, callId: `${item.callId}_${number}` };
  });
}

export function withUniqueCallIds(model: Model): Model {
  if (wrapped.has(model)) return model;
  const own: Pick<Model, 'getResponse' | 'getStreamedResponse'> = {
    async getResponse(request) {
      const response = await model.getResponse(request);
      return { ...response, output: renumbered(request, response.output) };
    },
    async *getStreamedResponse(request) {
      for await (const event of model.getStreamedResponse(request)) {
        if (event.type !== 'response_done') yield event;
        else
          yield {
            ...event,
            response: { ...event.response, output: renumbered(request, event.response.output) },
          };
      }
    },
  };
  const proxy = new Proxy(model, {
    get(target, key) {
      const value: unknown = Reflect.get(Object.hasOwn(own, key) ? own : target, key);
      return typeof value === 'function' && key !== 'constructor' ? value.bind(target) : value;
    },
  });
  wrapped.add(proxy);
  return proxy;
}
