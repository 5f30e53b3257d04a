import { canonicalJson, isJsonObject, type JsonObject, limits } from '@secondkey/protocol';
import qs from 'qs';
import type { HttpEntry } from './format.ts';

type Layout = Pick<HttpEntry, 'lists' | 'styles'> & { dropsNulls?: boolean };
type Style = NonNullable<Layout['styles']>[string];

const separators = { comma: ',', space: ' ', pipe: '|' };

/** By default `a[b]=v&c[0]=v`, as Stripe reads it. Throws on a value that a server would read as another. */
export function toForm(value: unknown, { lists, styles = {}, dropsNulls }: Layout = {}): string {
  if (!isJsonObject(value)) throw new TypeError('a form must be a map of names to values');
  // The detour gives keys one order, whatever order the agent or the file gave them in.
  const ordered = JSON.parse(canonicalJson(value)) as JsonObject;
  const styleOf = (name: string) => (Object.hasOwn(styles, name) ? styles[name] : undefined);
  const fields = Object.entries(ordered).filter(([, field]) => field !== null || !dropsNulls);
  checkNames(
    Object.fromEntries(fields.map(([name, field]) => [name, styleOf(name) === 'json' ? '' : field])),
  );

  return fields
    .flatMap(([name, given]) => {
      const style = styleOf(name);
      const field = dropsNulls && style !== 'json' ? withoutNulls(given) : given;
      if (style) return styled(name, field, style);
      return lists === 'repeated' ? parametersOf(name, field) : styled(name, field, 'brackets');
    })
    .join('&');
}

function styled(name: string, value: unknown, style: Style): string[] {
  if (style === 'json') return parametersOf(name, canonicalJson(value));
  if (style === 'brackets')
    return [qs.stringify({ [name]: value }, { arrayFormat: 'indices' })].filter(Boolean);
  if (style === 'exploded')
    return isJsonObject(value)
      ? Object.entries(value).flatMap(([key, inner]) => parametersOf(key, inner))
      : parametersOf(name, value);
  if (isScalar(value)) return parametersOf(name, value);

  const separator = separators[style];
  const items: unknown[] = isJsonObject(value) ? Object.entries(value).flat() : (value as unknown[]);
  const texts = items.map((item) => {
    if (isScalar(item) && !String(item).includes(separator)) return encodeURIComponent(item ?? '');
    throw new TypeError(`an item of ${name} must be a plain value, and cannot hold "${separator}"`);
  });
  return texts.length > 0 ? [`${encodeURIComponent(name)}=${texts.join(encodeURI(separator))}`] : [];
}

/** A form cannot spell null, and to most servers an empty value is a wrong one. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, inner]) => (inner === null ? [] : [[name, withoutNulls(inner)]])),
  );
}

function checkNames(form: JsonObject): void {
  if (lengthOfNames(form, 0) > limits.bodyBytesMax) throw new RangeError('its field names are over 2 MiB');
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
