import { setImmediate as idle } from 'node:timers/promises';
import { isOutage } from './outage.ts';

export interface GroupLimits<Item> {
  countMax?: number;
  /** A group always takes one item, however large. */
  bytesMax?: number;
  bytesOf?: (item: Item) => number;
  /** How many groups may be under way at once. With one, groups run in the order of their items. */
  concurrency?: number;
}

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result | PromiseLike<Result>) => void;
  reject: (error: unknown) => void;
}

/**
 * Turns work on many items into a function of one. A group starts as soon as the event loop is idle and
 * takes whatever has queued up, so a lone item waits for no timer and load makes groups larger.
 * `run` returns one result per item, in order, or nothing. An outage fails every item of the group. After
 * any other fault each item is run alone, so that only the one that caused it fails.
 */
export function groupCommit<Item, Result = void>(
  run: (items: Item[]) => Promise<readonly (Result | Promise<Result>)[] | void>,
  { countMax = 256, bytesMax = 8 * 1024 * 1024, bytesOf = () => 0, concurrency = 1 }: GroupLimits<Item> = {},
): (item: Item) => Promise<Result> {
  const queue: Waiting<Item, Result>[] = [];
  let running = 0;
  let starting = false;

  function take(): Waiting<Item, Result>[] {
    let bytes = 0;
    const end = queue.findIndex(({ item }, index) => {
      bytes += bytesOf(item);
      return index === countMax || (index > 0 && bytes > bytesMax);
    });
    return queue.splice(0, end === -1 ? queue.length : end);
  }

  /** Throws on an outage. */
  async function settle(group: Waiting<Item, Result>[]): Promise<void> {
    const items = group.map(({ item }) => item);
    try {
      const results = await run(items);
      group.forEach(({ resolve }, index) => resolve(results?.[index] as Result));
    } catch (error) {
      if (isOutage(error)) throw error;
      if (new Set(items).size > 1) for (const waiting of group) await settle([waiting]);
      else for (const { reject } of group) reject(error);
    }
  }

  async function start(): Promise<void> {
    if (starting || running === concurrency || queue.length === 0) return;
    starting = true;
    await idle();
    const group = take();
    starting = false;
    running++;
    void start();
    await settle(group).catch((outage) => group.forEach(({ reject }) => reject(outage)));
    running--;
    void start();
  }

  return (item) =>
    new Promise((resolve, reject) => {
      queue.push({ item, resolve, reject });
      void start();
    });
}
