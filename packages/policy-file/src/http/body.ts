import type { Place } from '@secondkey/config/files';
import { canonicalJson, limits } from '@secondkey/protocol';
import type { Variables } from '../cel/environment.ts';
import type { Shape } from '../shape.ts';
import { type Call, compilePart, presenceOf, sealedIn, sealedShapes } from './fields.ts';
import { toForm } from './form.ts';
import type { BodyEntry, HttpEntry } from './format.ts';

/** The text to send, if there is any. */
export type Body = (call: Call) => { value: string | undefined } | { error: string };

function toText(value: unknown): string {
  if (typeof value !== 'string') throw new TypeError('with encoding: text, it must be a string');
  return value;
}

export const encodings = {
  json: { encode: canonicalJson, contentType: 'application/json' },
  form: { encode: toForm, contentType: 'application/x-www-form-urlencoded' },
  text: { encode: toText, contentType: 'text/plain; charset=utf-8' },
};

export function compileBody(
  entry: BodyEntry & Pick<HttpEntry, 'method'>,
  shapes: Variables<Shape>,
  place: Place,
): Body {
  const { method, encoding = 'json', 'body?': optional } = entry;
  const key = optional ? 'body?' : 'body';
  const written = entry[key];
  if (optional && entry.body !== undefined) throw place.at(key).error('cannot stand beside body');
  if (method === 'GET' || written === false || (method === 'DELETE' && !written)) {
    const stray = written ? key : entry.encoding && 'encoding';
    if (stray) throw place.at(stray).error(`does not apply, as this ${method} sends no body`);
    return () => ({ value: undefined });
  }
  for (const name of ['lists', 'styles'] as const)
    if (entry[name] && encoding !== 'form') throw place.at(name).error('applies only with encoding: form');
  if (encoding === 'text' && typeof written !== 'string')
    throw place.at('encoding').error('text needs a body that is one expression');

  const nulls = encoding === 'json' ? 'sent' : 'absent';
  const build = written && compilePart(written, sealedShapes(shapes), nulls, place.at(key));
  const isGiven = optional ? presenceOf(optional, nulls, place.at(key)) : () => true;
  // Where one expression gives the whole form, no ? can mark the fields that are optional.
  const layout = { lists: entry.lists, styles: entry.styles, dropsNulls: typeof written === 'string' };
  const encode = (value: unknown) => encodings[encoding].encode(value, layout);
  return (call) => {
    try {
      if (!build) return { value: encode(call.args) };
      const sealed = sealedIn(call);
      const value = isGiven(sealed) ? encode(build(sealed)) : undefined;
      return Buffer.byteLength(value ?? '') > limits.bodyBytesMax ? { error: 'it is over 2 MiB' } : { value };
    } catch (error) {
      return { error: (error as Error).message };
    }
  };
}
