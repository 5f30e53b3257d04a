/** Says which argument JSON would change, if any: a Date would come back as text, and NaN as null. */
export function whyNotPlain(args: unknown): string | undefined {
  const seen = new Set<unknown>();
  const waiting: [path: string, value: unknown][] = [['args', args]];
  for (const [path, value] of waiting) {
    if (!isPlain(value))
      return `${path} is not plain JSON, so the tool would get another value than this. Pass it as text or a number.`;
    // A circle is for JSON itself to refuse.
    if (typeof value !== 'object' || value === null || seen.has(value)) continue;
    seen.add(value);
    const fields = Array.isArray(value)
      ? value.entries()
      : Object.entries(value).filter(([, field]) => field !== undefined);
    for (const [key, field] of fields) waiting.push([`${path}.${key}`, field]);
  }
  return undefined;
}

export function isPlain(value: unknown): boolean {
  if (value === null || Array.isArray(value)) return true;
  if (typeof value !== 'object')
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  // Another realm, such as a test runner's, has an Object.prototype of its own.
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
