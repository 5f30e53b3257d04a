const endings = new Set(['until', 'expiresAt', 'dueAt', 'cover']);
/** An agent's own values, which may be large and say nothing of the gate. */
const passedOver = new Set(['args', 'facts', 'result', 'context']);

/** The first time after `after` at which something in an answer ends by itself, or Infinity. */
export function nextLapse(value: unknown, after: number, isEnding = false): number {
  if (typeof value === 'string') return isEnding && Date.parse(value) > after ? Date.parse(value) : Infinity;
  if (typeof value !== 'object' || value === null) return Infinity;
  return Object.entries(value)
    .filter(([key]) => !passedOver.has(key))
    .reduce(
      (first, [key, inner]) => Math.min(first, nextLapse(inner, after, isEnding || endings.has(key))),
      Infinity,
    );
}
