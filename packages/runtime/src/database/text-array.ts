const textOid = 25;
const headerBytes = 20;

/** A `text[]` in Postgres's binary form, which neither side has to escape or scan. */
export function encodeTextArray(texts: readonly (string | null | undefined)[]): Buffer {
  const size = texts.reduce((sum, text) => sum + 4 + Buffer.byteLength(text ?? ''), headerBytes);
  const bytes = Buffer.allocUnsafe(size);
  // One dimension, nulls allowed, the type, the length and the first index.
  let at = [1, 1, textOid, texts.length, 1].reduce((offset, field) => bytes.writeInt32BE(field, offset), 0);
  for (const text of texts) {
    const length = typeof text === 'string' ? bytes.write(text, at + 4) : -1;
    at = bytes.writeInt32BE(length, at) + Math.max(length, 0);
  }
  return bytes;
}
