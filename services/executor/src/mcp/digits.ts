// The MCP SDK reads with `JSON.parse`, which rounds a long number. So in a call's answer, such a number is made a
// string of the same digits before the SDK sees it.
import type { FetchLike } from '@modelcontextprotocol/client';
import type { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { JsonObject } from '@secondkey/protocol';
import { createParser } from 'eventsource-parser';
import { isSafeNumber } from 'lossless-json';

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const lineFeed = 0x0a;

const isKept = (token: string) =>
  token.startsWith('"') || (Math.abs(Number(token)) <= Number.MAX_SAFE_INTEGER && isSafeNumber(token));

interface Message {
  result?: { structuredContent?: unknown; content?: JsonObject[] };
  error?: { data?: unknown };
}

/** Changes only the parts whose form is the server's to choose. Anything malformed is the SDK's to refuse. */
export function keepDigits(text: string): string {
  try {
    const quoted = text.replace(stringOrNumber, (token) => (isKept(token) ? token : `"${token}"`));
    if (quoted.length === text.length) return text;
    const [{ result, error, ...rest }, exact] = [JSON.parse(text), JSON.parse(quoted)] as [Message, Message];
    if (error) return JSON.stringify({ ...rest, error: { ...error, data: exact.error?.data } });
    if (result?.content === undefined && result?.structuredContent === undefined) return text;
    const content = result.content?.map((block, at) => ({
      ...block,
      _meta: exact.result?.content?.[at]?._meta,
    }));
    const { structuredContent } = exact.result ?? {};
    return JSON.stringify({ ...rest, result: { ...result, content, structuredContent } });
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return text;
    throw error;
  }
}

export function keepDigitsOverHttp(fetch: FetchLike): FetchLike {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (!response.body) return response;
    const isStream = /^text\/event-stream\b/i.test(response.headers.get('content-type') ?? '');
    const body = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(isStream ? eachEvent() : wholeText())
      .pipeThrough(new TextEncoderStream());
    return new Response(body, response);
  };
}

function wholeText(): TransformStream<string, string> {
  let text = '';
  return new TransformStream({
    transform: (chunk) => void (text += chunk),
    flush: (out) => out.enqueue(keepDigits(text)),
  });
}

function eachEvent(): TransformStream<string, string> {
  let parser: ReturnType<typeof createParser>;
  return new TransformStream({
    start(out) {
      parser = createParser({
        onRetry: (ms) => out.enqueue(`retry: ${ms}\n\n`),
        onEvent({ id, event = 'message', data }) {
          const lines = keepDigits(data).replaceAll('\n', '\ndata: ');
          out.enqueue(`${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${lines}\n\n`);
        },
      });
    },
    transform: (chunk) => parser.feed(chunk),
  });
}

/** The transport has no hook for this, and a subclass would lose the way that it finds a server's revision. */
export function keepDigitsOverStdio(transport: StdioClientTransport, lineBytesMax: number): void {
  const { _readBuffer: buffer } = transport as unknown as { _readBuffer: { append(chunk: Buffer): void } };
  const append = buffer.append.bind(buffer);
  let parts: Buffer[] = [];
  let bytes = 0;
  buffer.append = (chunk) => {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(lineFeed, start) + 1 || chunk.length;
      bytes += end - start;
      if (bytes > lineBytesMax) throw new Error(`a message is over ${lineBytesMax} bytes`);
      parts.push(chunk.subarray(start, end));
      start = end;
      if (chunk[end - 1] !== lineFeed) return;
      append(Buffer.from(`${keepDigits(Buffer.concat(parts).toString().trimEnd())}\n`));
      parts = [];
      bytes = 0;
    }
  };
}
