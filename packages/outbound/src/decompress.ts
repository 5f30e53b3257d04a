import { brotliDecompressSync, unzipSync } from 'node:zlib';
import { limits } from '@secondkey/protocol';

const decoders = new Map<string, typeof unzipSync | typeof brotliDecompressSync>([
  ['gzip', unzipSync],
  ['x-gzip', unzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
]);

/** Undoes an answer's `Content-Encoding`. The limit on an answer holds for what comes out. */
export function decompress(
  answer: Buffer,
  contentEncoding: string | string[] = [],
): Buffer | 'too_large' | 'undecodable' {
  const encodings =
    String(contentEncoding)
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  let bytes = answer;
  for (const encoding of encodings.toReversed()) {
    if (encoding === 'identity' || bytes.length === 0) continue;
    const decode = decoders.get(encoding);
    if (!decode) return 'undecodable';
    try {
      bytes = decode(bytes, { maxOutputLength: limits.responseBytesMax });
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? 'too_large' : 'undecodable';
    }
  }
  return bytes;
}
