// What a source's answer makes of a fact. Pure.
import { charsetOf, decode, decompress, withoutMark } from '@secondkey/outbound';
import type { FactRequest } from '@secondkey/policy-file';
import { JsonError, limits, parseJson } from '@secondkey/protocol';

interface Answer {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

/** An answer that cannot serve as a fact. Unlike the HTTP client's errors, its message is safe to record. */
export class BadAnswer extends Error {}

export const unreadable = {
  too_large: `its source sent over ${limits.responseBytesMax} bytes`,
  undecodable: 'its source compressed its answer in a way that cannot be read',
};

/** Where well-known APIs say, beside a page's items, that there are more. */
const moreFields = [
  'has_more',
  'hasMore',
  '@odata.nextLink',
  'nextLink',
  'nextPageToken',
  'next_page_token',
  'nextCursor',
  'next_cursor',
  'next_page',
  'nextRecordsUrl',
  'NextToken',
];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Throws `BadAnswer`. */
export function factIn(
  answer: Answer,
  { pick, firstPage }: Pick<FactRequest, 'pick' | 'firstPage'>,
): unknown {
  const more = (sign: string | undefined) => {
    if (sign && !firstPage)
      throw new BadAnswer(
        `its source sent only a part of it (${sign}); ask for a larger page, or set firstPage if the rules need no more`,
      );
  };
  more(moreInHeaders(answer));
  const json = jsonIn(answer);
  more(moreInBody(json));
  if (!pick) return hashable(json);
  if (!isObject(json)) throw new BadAnswer('its source did not answer with a JSON object');
  // Only what is kept has to be fit for hashing: a 64-bit id in some other field does no harm.
  return hashable(Object.fromEntries(Object.entries(json).filter(([name]) => pick.includes(name))));
}

function jsonIn({ headers, body }: Answer): unknown {
  const bytes = decompress(body, headers['content-encoding']);
  if (typeof bytes === 'string') throw new BadAnswer(unreadable[bytes]);
  const charset = charsetOf(headers['content-type']);
  const text = decode(bytes, charset);
  if (text === undefined)
    throw new BadAnswer(
      `its source's answer cannot be read as ${/^[\w.:-]{1,40}$/.test(charset) ? charset : 'text'}; check the charset in its Content-Type`,
    );
  try {
    return JSON.parse(withoutMark(text));
  } catch {
    throw new BadAnswer('its source did not answer with JSON');
  }
}

function moreInHeaders({ status, headers }: Answer): string | undefined {
  // PostgREST gives a range with every list, and the total only if it is asked to.
  const [, first, last, total] = /(\d+)-(\d+)\/(\d+)/.exec(String(headers['content-range'])) ?? [];
  if (total && Number(last) - Number(first) + 1 < Number(total)) return 'Content-Range';
  if (status === 206 && !total) return 'status 206';
  const parameters = String(headers.link).matchAll(/<[^<>]*>|;\s*([\w*-]+)\s*=\s*("[^"]*"|[^\s,;]*)/g);
  for (const [, name = '', value = ''] of parameters)
    if (name.toLowerCase() === 'rel' && /(^|["'\s])next($|["'\s])/i.test(value)) return 'Link: rel=next';
  return undefined;
}

function moreInBody(json: unknown): string | undefined {
  if (!isObject(json) || !Object.values(json).some(Array.isArray)) return undefined;
  // `next` alone could be anything, so it counts only in the pages of Django REST framework and JSON:API.
  if (Array.isArray(json.results) && json.next) return 'next';
  if (Array.isArray(json.data) && isObject(json.links) && json.links.next) return 'links.next';
  return moreFields.find((name) => json[name]);
}

function hashable(value: unknown): unknown {
  try {
    return parseJson(JSON.stringify(value, refuseInfinity));
  } catch (error) {
    if (!(error instanceof JsonError || error instanceof RangeError)) throw error;
    throw new BadAnswer('it holds a number past 2^53, malformed text or too deep a nesting');
  }
}

/** JSON can spell 1e999, which would be written back as null. */
function refuseInfinity(_key: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) throw new RangeError('a number is out of range');
  return value;
}
