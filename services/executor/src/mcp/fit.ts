// An MCP result has to be stored and signed. Whatever cannot be gives way to a notice, and the rest stays exact.
import { type JsonObject, shorten } from '@secondkey/protocol';
import { exactJson } from '../result.ts';

export interface McpResult {
  content: JsonObject[];
  structuredContent?: unknown;
  isError?: boolean;
}

/** For the notices. */
const reserveBytes = 4096;
/** Of a text that does not fit. More would only flood the model. */
const cutLengthMax = 100_000;
const noticesMax = 10;

export const textBlock = (text: string) => ({ type: 'text', text });
export const noticeBlock = (notice: string) => textBlock(`[Secondkey: ${notice}]`);

/** Infinite for what JSON would not carry unchanged. */
function bytesOf(value: unknown): number {
  const json = JSON.stringify(value);
  return exactJson(`{"result":{"content":[${json}]}}`) ? Buffer.byteLength(json) + 1 : Infinity;
}

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

function fitBlock(block: JsonObject, room: number): { kept?: JsonObject; notice?: string } {
  const bytes = bytesOf(block);
  if (bytes <= room) return { kept: block };
  if (typeof block.text !== 'string') {
    const why =
      bytes === Infinity
        ? 'it holds a value that cannot be stored'
        : `at ${megabytes(bytes)} it is too large`;
    return { notice: `A block of type ${shorten(String(block.type), 40)} is left out: ${why}.` };
  }
  const text = block.text.toWellFormed().replaceAll('\0', '\uFFFD');
  const mended = textBlock(text);
  if (bytesOf(mended) <= room)
    return { kept: mended, notice: 'Characters that cannot be stored are shown as U+FFFD.' };
  // No character takes over six bytes.
  const length = Math.min(cutLengthMax, Math.floor(room / 6) - 10);
  return length > 1
    ? {
        kept: textBlock(shorten(text, length)),
        notice: `A text of ${text.length} characters is cut to its first ${length}.`,
      }
    : { notice: 'A text is left out, as the result is too large.' };
}

export function fit(answer: McpResult, bytesMax: number): { result: McpResult; truncated: boolean } {
  const { content, structuredContent, isError } = answer;
  const flag = isError === undefined ? {} : { isError };
  let room = bytesMax - reserveBytes;
  const notices = new Set<string>();
  // What is nowhere else in the result, or can be stored only as text, is not left out.
  const bytes = structuredContent === undefined ? 0 : bytesOf(structuredContent);
  const isText = bytes === Infinity || (content.length === 0 && bytes > room);
  const given = isText ? [...content, textBlock(JSON.stringify(structuredContent))] : content;
  const blocks = given.flatMap((block) => {
    const { kept, notice } = fitBlock(block, room);
    if (notice) notices.add(notice);
    room -= kept ? bytesOf(kept) : 0;
    return kept ? [kept] : [];
  });
  const isStructured = structuredContent !== undefined && bytes <= room;
  if (structuredContent !== undefined && !isStructured)
    notices.add(
      isText
        ? 'The structured content is given as text, as it cannot be stored as it is.'
        : 'The structured copy of this result is left out, as it is too large.',
    );

  const told = notices.size > 0 ? [noticeBlock([...notices].slice(0, noticesMax).join(' '))] : [];
  return {
    result: { content: [...blocks, ...told], ...(isStructured && { structuredContent }), ...flag },
    truncated: notices.size > 0,
  };
}
