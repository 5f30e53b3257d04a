// The executor stores a picture or a document as base64 in JSON. A model can see it only as a part of its own.

export type Part =
  { type: 'text'; text: string } | { type: 'image' | 'file'; mediaType: string; data: string };

/** What every model provider takes. Another type would have the whole request refused. */
const readable = /^(image\/(png|jpeg|gif|webp)|application\/pdf)\b/i;

/** Some providers refuse a file without a name. */
export const filename = 'result.pdf';

export const textPart = (told: unknown) =>
  ({ type: 'text', text: typeof told === 'string' ? told : JSON.stringify(told) }) as const;

/** The parts of an HTTP tool's or an MCP server's result, if it holds a picture or a document. */
export function partsOf(result: unknown): Part[] | undefined {
  const { contentType, base64, content, structuredContent } = fieldsOf(result);
  const whole = mediaPart(contentType, base64);
  if (whole) return [whole];
  if (!Array.isArray(content)) return undefined;

  const parts = content.map(blockPart);
  const attached = new Set<unknown>(parts.flatMap((part) => (part.type === 'text' ? [] : part.data)));
  if (attached.size === 0) return undefined;
  if (structuredContent === undefined) return parts;
  const rest = JSON.stringify(structuredContent, (_, value: unknown) =>
    attached.has(value) ? '[attached]' : value,
  );
  return [...parts, textPart(rest)];
}

/** An MCP client hands an error back as a result. Thrown, it is not recorded as a success. */
export function throwIfMcpError(result: unknown): void {
  const { isError, content = result } = fieldsOf(result);
  if (isError !== true || !Array.isArray(content)) return;
  throw new Error(
    content.flatMap((block) => (fieldsOf(block).text as string | undefined) ?? []).join('\n') ||
      'The tool gave an error',
  );
}

export const fieldsOf = (value: unknown) => Object(value) as Record<string, unknown>;

function blockPart(block: unknown): Part {
  const { type, text, mimeType, data, resource } = fieldsOf(block);
  const embedded = fieldsOf(resource);
  return (
    mediaPart(mimeType, data) ??
    mediaPart(embedded.mimeType, embedded.blob) ??
    textPart(type === 'text' ? text : block)
  );
}

function mediaPart(contentType: unknown, data: unknown): Part | undefined {
  const mediaType = readable.exec(String(contentType))?.[0].toLowerCase();
  if (!mediaType || typeof data !== 'string') return undefined;
  return { type: mediaType.startsWith('image/') ? 'image' : 'file', mediaType, data };
}
