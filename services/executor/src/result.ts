import { charsetOf, decode, withoutMark } from '@secondkey/outbound';
import { JsonError, parseJson } from '@secondkey/protocol';

/** The JSON value of a text, if every later reader would take it for the same. */
export function exactJson(text: string): { value: unknown } | undefined {
  try {
    return { value: parseJson(text) };
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

/** An HTTP answer, exactly, in a form that can be stored and signed: JSON, else text, else base64. */
export function toResult(
  answer: Buffer,
  contentType: string | string[] | undefined,
  isCut: boolean,
): unknown {
  if (answer.length === 0) return null;
  const text = decode(answer, charsetOf(contentType), isCut);
  if (text !== undefined && !text.includes('\0'))
    return (exactJson(withoutMark(text)) ?? { value: text }).value;
  // The start of a picture is of no use to anyone.
  return {
    contentType: typeof contentType === 'string' ? contentType : null,
    base64: isCut ? null : answer.toString('base64'),
  };
}
