import { canonicalJson, type JsonObject, limits } from '@secondkey/protocol';
import qs from 'qs';

/** `a[b]=v&c[0]=v`, as Stripe reads it. Throws on a value that a server would read as another. */
export function toForm(value: unknown, lists: 'indexed' | 'repeated' = 'indexed'): string {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw new TypeError('a form must be a map of names to values');
  if (lengthOfNames(value, 0) > limits.bodyBytesMax) throw new RangeError('its field names are over 2 MiB');
  // The detour gives keys one order, whatever order the agent or the file gave them in.
  const ordered = JSON.parse(canonicalJson(value)) as JsonObject;
  if (lists === 'indexed') return qs.stringify(ordered, { arrayFormat: 'indices' });
  return Object.entries(ordered)
    .flatMap(([name, field]) => parametersOf(name, field))
    .join('&');
}

const isScalar = (value: unknown): value is string | number | boolean | null =>
  value === null || typeof value !== 'object';

/** Each as `name=value`. A list of plain values repeats its name, and anything deeper has brackets. */
export function parametersOf(name: string, value: unknown): string[] {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  if (!items.every(isScalar)) return [toForm({ [name]: value })].filter(Boolean);
  return items.map((item) => `${encodeURIComponent(name)}=${encodeURIComponent(item ?? '')}`);
}

/** A form repeats the whole path for each value, so a small call could make a huge one. */
function lengthOfNames(value: unknown, pathLength: number): number {
  if (typeof value !== 'object' || value === null) return pathLength;
  return Object.entries(value).reduce((sum, [name, inner]) => {
    if (!/^[^[\]]+$/.test(name)) throw new Error('a field name in a form cannot be empty, or hold [ or ]');
    return sum + lengthOfNames(inner, pathLength + name.length + '[]'.length);
  }, 0);
}
