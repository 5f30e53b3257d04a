// Each revision of an action is a whole snapshot, so its large parts are stored once and put back when it is read.
import { dataOf, sha256 } from '@secondkey/protocol';

const partLengthMin = 4096;
const fields = ['args', 'context', 'facts', 'result'];
/** JSON holds no raw control character. */
const gap = '\x01';

export interface Part {
  hash: string;
  text: string;
}

/** A body with gaps, and what fills them, in order. */
export function takeApart(body: string): { rest: string; parts: Part[] } {
  if (body.length < partLengthMin || body.includes(gap)) return { rest: body, parts: [] };
  const data = Object(dataOf(body)) as Record<string, unknown>;
  const pieces: string[] = [];
  const parts: Part[] = [];
  let from = 0;
  for (const field of Object.keys(data).filter((key) => fields.includes(key))) {
    const text = JSON.stringify(data[field]);
    const at = text.length < partLengthMin ? -1 : body.indexOf(text, from);
    if (at < 0) continue;
    pieces.push(body.slice(from, at));
    parts.push({ hash: sha256(text), text });
    from = at + text.length;
  }
  return { rest: [...pieces, body.slice(from)].join(gap), parts };
}

/** Selects an entry's `parts` as their texts. */
export const partTexts = `ARRAY(
  SELECT parts.text FROM unnest(string_to_array(entries.parts, ' ')) WITH ORDINALITY AS wanted (hash, place)
  JOIN audit.parts ON parts.subject = entries.subject AND parts.hash = wanted.hash ORDER BY place
)`;

export interface StoredBody {
  body: string | null;
  parts: string[] | null;
}

/** A part that has been lost leaves its gap, and the body then fails its hash. */
export function putTogether({ body, parts }: StoredBody): string | null {
  if (body === null || !parts?.length) return body;
  return body.split(gap).reduce((whole, piece, index) => whole + (parts[index - 1] ?? gap) + piece);
}
