// The Agents SDK shows a model an output as parts only if all of it is parts. Anything else becomes text.
import { withNotice } from './adapter.ts';
import { forModel, type Outcome } from './outcome.ts';
import { fieldsOf, filename, type Part, partsOf } from './parts.ts';
import { isPlain } from './plain-json.ts';

const sources = ['image', 'imageUrl', 'file', 'fileData', 'fileUrl', 'fileId', 'data'];

export function outputFor(outcome: Outcome): unknown {
  const { result } = outcome;
  const parts = isInParts(result) ? [result].flat() : partsOf(result)?.map(toOutput);
  const told = forModel(outcome);
  if (!parts || (told === result && isInParts(result))) return told;
  return withNotice(outcome, parts);
}

/** JSON would spoil a part's bytes, which a repeat of the call needs. The SDK takes base64 in their place. */
export function withoutBytes(output: unknown): unknown {
  return isInParts(output) ? encoded(output) : output;
}

function encoded(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (Array.isArray(value)) return value.map(encoded);
  if (typeof value !== 'object' || value === null || !isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, encoded(field)]));
}

function isInParts(output: unknown): boolean {
  const items = [output].flat().map(fieldsOf);
  const isPart = (item: Record<string, unknown>) =>
    item.type === 'text'
      ? typeof item.text === 'string'
      : (item.type === 'image' || item.type === 'file') && sources.some((key) => item[key]);
  return items.length > 0 && items.every(isPart);
}

function toOutput(part: Part) {
  if (part.type === 'text') return part;
  const { type, ...inline } = part;
  return type === 'image' ? { type, image: inline } : { type, file: { ...inline, filename } };
}
