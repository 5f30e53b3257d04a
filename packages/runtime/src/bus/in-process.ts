import type { Deliver } from '@secondkey/kafka';
import type { Topic } from '@secondkey/protocol';
import type { Bus } from './bus.ts';

/**
 * Publishing is handling: it resolves when every subscriber has finished. A record therefore stays in its
 * outbox until then, and the outbox is all the durability that one process needs.
 */
export function inProcessBus(): Bus {
  const subscribers = new Map<Topic, Deliver[]>();
  let open = () => {};
  const started = new Promise<void>((resolve) => (open = resolve));

  return {
    recordBytesMax: Infinity,
    publishing: () => [],
    async publish(topic, record) {
      await started;
      await Promise.all((subscribers.get(topic) ?? []).map((deliver) => deliver(record)));
    },
    subscribe: (_service, topic, deliver) =>
      subscribers.set(topic, [...(subscribers.get(topic) ?? []), deliver]),
    watchGaps() {},
    start: async () => open(),
    isReceiving: () => true,
    lag: async () => [],
    stopReceiving: async () => {},
    close: async () => {},
  };
}
