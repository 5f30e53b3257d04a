import { canonicalJson, limits } from '@secondkey/protocol';
import qs from 'qs';

/** `a[b]=v&c[0]=v`, as Stripe reads it. Throws on a value that a server would read as another. */
export function toForm(value: unknown): string {
  if (lengthOfNames(value, 0) > limits.bodyBytesMax) throw new RangeError('its field names are over 2 MiB');
  // The detour gives keys one order, whatever order the agent or the file gave them in.
  return qs.stringify(JSON.parse(canonicalJson(value)), { arrayFormat: 'indices' });
}

/** A form repeats the whole path for each value, so a small call could make a huge one. */
function lengthOfNames(value: unknown, pathLength: number): number {
  if (typeof value !== 'object' || value === null) return pathLength;
  return Object.entries(value).reduce((sum, [name, inner]) => {
    if (!/^[^[\]]+$/.test(name)) throw new Error('a field name in a form cannot be empty, or hold [ or ]');
    return sum + lengthOfNames(inner, pathLength + name.length + '[]'.length);
  }, 0);
}
