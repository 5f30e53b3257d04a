// What a source's answer makes of a fact. Pure.
import { charsetOf, decode, decompress, withoutMark } from '@secondkey/outbound';
import type { HttpFactRequest } from '@secondkey/policy-file';
import { isJsonObject, JsonError, limits, parseJson } from '@secondkey/protocol';
import { moreInBody, moreInHeaders, moreWithin } from './paging.ts';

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

/** Throws `BadAnswer`. */
export function factIn(
  answer: Answer,
  { pick, firstPage }: Pick<HttpFactRequest, 'pick' | 'firstPage'>,
): unknown {
  const more = (sign: string | undefined) => {
    if (sign && !firstPage)
      throw new BadAnswer(
        `its source sent only a part of it (${sign}); ask for a larger page, or set firstPage if the rules need no more`,
      );
  };
  more(moreInHeaders(answer.status, answer.headers));
  const json = jsonIn(answer);
  more(moreInBody(json, answer.headers));
  // Only what is kept has to be whole and fit for hashing: a 64-bit id in some other field does no harm.
  const fact = hashable(pick ? picked(json, pick) : json);
  more(moreWithin(fact));
  return fact;
}

function picked(json: unknown, pick: readonly string[]): unknown {
  if (!isJsonObject(json)) throw new BadAnswer('its source did not answer with a JSON object');
  return Object.fromEntries(Object.entries(json).filter(([name]) => pick.includes(name)));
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
