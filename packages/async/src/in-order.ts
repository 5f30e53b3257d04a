/** Runs tasks with one key one after another, and tasks with different keys side by side. */
export function inOrderByKey(): (key: string, task: () => Promise<void>) => Promise<void> {
  const tails = new Map<string, Promise<void>>();
  return (key, task) => {
    const tail = (tails.get(key)?.then(task) ?? task()).finally(() => {
      if (tails.get(key) === tail) tails.delete(key);
    });
    tails.set(key, tail);
    return tail;
  };
}
