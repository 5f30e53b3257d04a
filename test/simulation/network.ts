import { between, chance, sleep } from './clock.ts';

/** An injected fault. Any other error is the code's own, and fails the run. */
export class Outage extends Error {}

export function ignoreOutage(error) {
  if (!(error instanceof Outage)) throw error;
}

/** Tries until an answer comes, as a client or a consumer does. */
export async function insist(task) {
  for (;;) {
    try {
      return await task();
    } catch (error) {
      ignoreOutage(error);
      await sleep(between(50, 1500));
    }
  }
}

export function createNetwork(spawn, reached) {
  const subscribers = [];
  const network = {
    stormy: true,
    /** How many deliveries are still on their way. */
    inFlight: 0,

    /** Whether this fault strikes now. */
    strikes(fault, share) {
      const struck = network.stormy && chance(share);
      if (struck) reached.add(fault);
      return struck;
    },

    subscribe: (handle) => subscribers.push(handle),

    /** At least once to each subscriber, and in no order, even within one action. */
    publish(record) {
      for (const handle of subscribers) {
        do {
          network.inFlight++;
          spawn(async () => {
            await travel('record', 240_000);
            await insist(() => handle(record));
            network.inFlight--;
          });
        } while (network.strikes('record repeated', 0.15));
      }
    },

    async ask(answer) {
      const arrive = () => travel('question', 20_000).then(answer);
      if (network.strikes('question repeated', 0.1)) spawn(() => arrive().catch(ignoreOutage));
      const reply = await arrive();
      await travel('answer', 20_000);
      if (network.strikes('answer lost', 0.05)) throw new Outage();
      return reply;
    },

    /** A write that may fail before it commits, or commit and then fail before it replies. */
    commit(name, write) {
      if (network.strikes(`${name} crashed before a commit`, 0.03)) throw new Outage();
      const result = write();
      if (network.strikes(`${name} crashed after a commit`, 0.03)) throw new Outage();
      return result;
    },
  };

  const travel = (what, delayMsMax) =>
    sleep(between(1, network.strikes(`${what} delayed`, 0.04) ? delayMsMax : 200));
  return network;
}
