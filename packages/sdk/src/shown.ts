// A tool's schema can make values that JSON lacks. Reviewers see each in a JSON form that names it exactly.
import { isDeepStrictEqual, types } from 'node:util';
import { fieldsOf } from './parts.ts';
import { isPlain, whyNotPlain } from './plain-json.ts';

/** Without a zone, a time would name another instant on another machine. */
const isoInstant = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;
/** Past the gate's own limit. It also ends a circle. */
const depthMax = 100;

/**
 * The JSON form of a parsed value. What was `written` for it stays wherever that names the very same value, so the
 * form fits the schema that the model saw. A value with no such form is left as it is, to be refused.
 */
export function show(value: unknown, written?: unknown, depth = 0): unknown {
  if (typeof value === 'bigint')
    return Number.isSafeInteger(written) && BigInt(written as number) === value ? written : String(value);
  if (typeof value !== 'object' || value === null || depth > depthMax) return value;
  const inner = (item: unknown, key: string | number) => show(item, fieldsOf(written)[key], depth + 1);

  if (types.isDate(value)) return instantOf(written) === +value ? written : (value.toJSON() ?? value);
  if (value instanceof URL) return value.href === `${String(written)}/` ? written : value.href;
  if (types.isUint8Array(value)) return Buffer.from(value).toString('base64');
  if (Array.isArray(value) || types.isSet(value)) return [...(value as Iterable<unknown>)].map(inner);
  if (types.isMap(value)) {
    const isRecord = !Array.isArray(written) && [...value.keys()].every((key) => typeof key === 'string');
    return show(isRecord ? Object.fromEntries(value) : [...value], written, depth + 1);
  }
  if (isPlain(value))
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, inner(field, key)]));
  return 'toJSON' in value && typeof value.toJSON === 'function'
    ? show(value.toJSON(), written, depth + 1)
    : value;
}

function instantOf(written: unknown): unknown {
  if (typeof written !== 'string' || !isoInstant.test(written)) return written;
  const day = written.slice(0, 10);
  // `Date` takes 30 February for a day in March.
  return new Date(day).toJSON()?.startsWith(day) ? Date.parse(written) : undefined;
}

/** Whether the sealed arguments are a JSON form of this parsed value. */
export function matches(parsed: unknown, sealed: object): boolean {
  const shown = show(parsed, sealed);
  return !whyNotPlain(shown) && isDeepStrictEqual(JSON.parse(JSON.stringify(shown)), sealed);
}

/** Whether two JSON forms of what was `written` are the same wherever the model gave a value. */
export function differsOnlyInDefaults(one: unknown, other: unknown, written: unknown): boolean {
  if (isDeepStrictEqual(one, other)) return true;
  if (one === undefined || other === undefined) return false;
  if (written === undefined || written === null) return true;
  if (![one, other, written].every((each) => typeof each === 'object' && each !== null)) return false;
  return Object.keys({ ...one, ...other }).every((key) =>
    differsOnlyInDefaults(fieldsOf(one)[key], fieldsOf(other)[key], fieldsOf(written)[key]),
  );
}
