import type { JsonObject } from '@secondkey/protocol';
import type { Format } from 'ajv';
import { z } from 'zod';
import { mapSchemas } from './walk.ts';

const formattedLengthMax = 8192;

const text =
  (schema: z.ZodType): Format =>
  (value) =>
    value.length <= formattedLengthMax && schema.safeParse(value).success;
const long =
  (pattern: RegExp): Format =>
  (value) =>
    pattern.test(value);
const integer = (min: number, max: number): Format => ({
  type: 'number',
  validate: (value: number) => Number.isInteger(value) && value >= min && value <= max,
});
const signed = (bits: number) => integer(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1);
const unsigned = (bits: number) => integer(0, 2 ** bits - 1);
const sized = (name: string, format: (bits: number) => Format) => ({
  [name]: format(64),
  ...Object.fromEntries([8, 16, 32, 64].map((bits) => [name + bits, format(bits)])),
});

const url = text(z.url());
const base64 = long(/^[A-Za-z\d+/\r\n]*={0,2}\s?$/);

/** `true` marks a hint, which any value fits. */
export const formats: Record<string, Format> = {
  date: text(z.iso.date()),
  'date-time': text(z.iso.datetime({ offset: true })),
  time: long(/^([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)?(z|[+-]\d\d(:?\d\d)?)?$/i),
  duration: text(z.iso.duration()),
  email: text(z.email()),
  hostname: text(z.hostname()),
  ipv4: text(z.ipv4()),
  ipv6: text(z.ipv6()),
  uri: url,
  url,
  'uri-reference': long(/^[!#-;=?-[\]_a-z~]*$/),
  uuid: text(z.guid()),
  uuid4: text(z.uuidv4()),
  byte: base64,
  base64,
  base64url: long(/^[\w-]*={0,2}$/),
  ...sized('int', signed),
  ...sized('uint', unsigned),
  float: true,
  double: true,
  binary: true,
  password: true,
  // Some generators repeat the type here.
  ...Object.fromEntries(
    ['', 'string', 'integer', 'number', 'boolean', 'enum'].map((name) => [name, true as const]),
  ),
};

/** Leaves out each format that cannot be checked, and tells of it. */
export function withKnownFormats(
  schema: JsonObject,
  onUnknown: (format: string, path: string[]) => void,
): JsonObject {
  return mapSchemas(schema, (each, path) => {
    const { format, ...rest } = each;
    if (typeof format !== 'string' || Object.hasOwn(formats, format)) return each;
    // zod spells out each of its own formats as a pattern.
    if (!('pattern' in each)) onUnknown(format, [...path, 'format']);
    return rest;
  });
}
